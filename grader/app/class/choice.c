#include "class/choice.h"

#include "class/sightings.h"
#include "judge/result.h"

typedef struct {
    Choice *choice;
    Arena *kept, *scratch;
    const Terms *terms;
    Sightings sightings;
    const FetchRecord *last, *last_with_snapshot; // of the student's own; NULL where there is none
    VEC(const FetchRecord *) in_time;             // all that did not fail, up to the closing time
} Chooser;

static const char *keep(const Chooser *chooser, const char *text) {
    return text ? arena_strdup(chooser->kept, text) : NULL;
}

static const char *when(const Chooser *chooser, int64_t time) {
    return course_format_time(chooser->scratch, chooser->terms->course, time);
}

static void remark(const Chooser *chooser, const char *flag, const char *text) {
    *VEC_ADD(chooser->kept, &chooser->choice->remarks) = (Remark){flag, keep(chooser, text)};
}

static Ruling ruling(const Chooser *chooser, Verdict verdict, const char *message) {
    return ruling_of(chooser->kept, verdict, "%s", message ? message : "nothing was handed in");
}

static void add(const Chooser *chooser, Attempt attempt) {
    *VEC_ADD(chooser->kept, &chooser->choice->attempts) = attempt;
}

// Under `attempts: best` the student's own version stays in the running.
static void add_with_fix(Chooser *chooser, Attempt attempt) {
    const Decision *fix = sightings_decision(&chooser->sightings, DECISION_FIX, attempt.snapshot);
    Attempt mended = attempt;
    if (fix && digest_parse(&mended.submission.snapshot, fix->fixed)) {
        mended.fix = fix->number;
        if (!attempt.snapshot)
            mended.ruling = (Ruling){0};
        add(chooser, mended);
    }
    if (!mended.fix || (chooser->terms->policy.best_attempt && attempt.snapshot))
        add(chooser, attempt);
}

static void add_nothing(Chooser *chooser, Verdict verdict, const char *message) {
    add_with_fix(chooser, (Attempt){.ruling = ruling(chooser, verdict, message)});
}

static void add_attempt(Chooser *chooser, const FetchRecord *fetch) {
    Origin origin = sightings_date_work(&chooser->sightings, fetch);
    Attempt attempt = {.submission.within = keep(chooser, chooser->sightings.within),
                       .snapshot = keep(chooser, fetch->snapshot),
                       .commit = keep(chooser, fetch->commit),
                       .first_seen = origin.first->time,
                       .dating = origin.dating};
    if (!digest_parse(&attempt.submission.snapshot, fetch->snapshot))
        attempt.ruling =
            ruling(chooser, VERDICT_INTERNAL_ERROR, "the record of a fetch is damaged");
    else if (origin.doubt && sightings_has_answer(&chooser->sightings, fetch->snapshot))
        attempt.ruling = ruling(chooser, VERDICT_INTERNAL_ERROR, origin.doubt);
    if (attempt.ruling.message)
        attempt.dating = (Dating){0};
    add_with_fix(chooser, attempt);
}

// What a former location held may be another student's work, unless the present one has held it
// too. A location that was only cleared from the roster stands.
static bool is_students_own(const Chooser *chooser, const FetchRecord *fetch,
                            const char *location) {
    if (string_equal(fetch->location, location) || (!location[0] && fetch->snapshot))
        return true;
    VEC_EACH (other, &chooser->sightings.history)
        if (fetch->snapshot && string_equal(other->snapshot, fetch->snapshot) &&
            string_equal(other->location, location))
            return true;
    return false;
}

static bool came_in_time(Chooser *chooser, const FetchRecord *fetch) {
    int64_t closes = chooser->terms->closes;
    return !closes || sightings_date_fetch(&chooser->sightings, fetch).earliest <= closes;
}

static void sort_out_fetches(Chooser *chooser, const char *location) {
    VEC_EACH (fetch, &chooser->sightings.history) {
        chooser->choice->last_fetch = fetch->number;
        if (!is_students_own(chooser, fetch, location))
            continue;
        chooser->last = fetch;
        chooser->last_with_snapshot = fetch->snapshot ? fetch : chooser->last_with_snapshot;
        if (!fetch_failed(fetch) && came_in_time(chooser, fetch))
            *VEC_ADD(chooser->scratch, &chooser->in_time) = fetch;
    }
}

// Work that staff have mended is an answer, whatever its files are called.
static bool has_answer(Chooser *chooser, const FetchRecord *fetch) {
    return sightings_has_answer(&chooser->sightings, fetch->snapshot) ||
           (fetch->snapshot &&
            sightings_decision(&chooser->sightings, DECISION_FIX, fetch->snapshot));
}

// Emptying a repository, or removing the answer from it, does not undo a hand-in.
static const FetchRecord *last_with_an_answer(Chooser *chooser) {
    const FetchRecord *last = chooser->in_time.items[chooser->in_time.count - 1];
    for (size_t i = chooser->in_time.count; i-- > 0;) {
        const FetchRecord *fetch = chooser->in_time.items[i];
        if (!fetch->snapshot || string_equal(fetch->snapshot, last->snapshot))
            continue;
        if (has_answer(chooser, last))
            break;
        if (!has_answer(chooser, fetch))
            continue;
        const char *why = last->snapshot
                              ? sightings_content(&chooser->sightings, last->snapshot)->message
                              : last->message;
        remark(chooser, "answer_gone",
               arena_format(chooser->scratch,
                            "answer gone: graded as collected %s, because now: %s",
                            when(chooser, fetch->time), why ? why : ""));
        return fetch;
    }
    return last;
}

static void add_earlier_attempts(Chooser *chooser, const FetchRecord *newest) {
    for (size_t i = chooser->in_time.count; i-- > 0;) {
        const FetchRecord *fetch = chooser->in_time.items[i];
        bool is_new = fetch < newest && fetch->snapshot;
        VEC_EACH (known, &chooser->choice->attempts)
            is_new = is_new &&
                     !sightings_same_work(&chooser->sightings, known->snapshot, fetch->snapshot);
        if (is_new && has_answer(chooser, fetch))
            add_attempt(chooser, fetch);
    }
}

static void remark_on_closing(Chooser *chooser, const FetchRecord *graded) {
    const FetchRecord *newest = chooser->last_with_snapshot;
    if (!came_in_time(chooser, newest) && has_answer(chooser, newest) &&
        !(graded && sightings_same_work(&chooser->sightings, newest->snapshot, graded->snapshot)))
        remark(chooser, "changed_after_closing",
               arena_format(chooser->scratch, "closed: changes first seen after %s were not graded",
                            when(chooser, chooser->terms->closes)));
}

// Only the files that a task asks for are dated, but staff may mark a report beside them.
static void remark_on_other_files(Chooser *chooser, const FetchRecord *graded) {
    const Terms *terms = chooser->terms;
    const FetchRecord *first = chooser->sightings.history.items;
    if (!terms->policy.rubric.count || !terms->due || !graded->snapshot)
        return;
    while (!string_equal(first->snapshot, graded->snapshot))
        first++;
    int64_t time = sightings_date_fetch(&chooser->sightings, first).earliest;
    if (time > terms->due + terms->policy.grace &&
        time > chooser->choice->attempts.items[0].dating.latest)
        remark(chooser, "other_files_late",
               arena_format(chooser->scratch,
                            "other files: files beside the answer changed %s, after the due time; "
                            "no penalty is taken for that",
                            when(chooser, time)));
}

static void choose_among_those_in_time(Chooser *chooser) {
    const FetchRecord *graded = last_with_an_answer(chooser);
    if (graded->snapshot)
        add_attempt(chooser, graded);
    else
        add_nothing(chooser, VERDICT_MISSING, graded->message);
    if (chooser->terms->policy.best_attempt)
        add_earlier_attempts(chooser, graded);
    if (fetch_failed(chooser->last))
        remark(chooser, "stale",
               arena_format(chooser->scratch,
                            "stale: graded as collected %s, because the last fetch gave: %s",
                            when(chooser, graded->time), chooser->last->message));
    remark_on_closing(chooser, graded);
    remark_on_other_files(chooser, graded);
}

// A platform or staff know when the work came. A repository may have held other work in time.
static void choose_none_in_time(Chooser *chooser) {
    const char *closes = when(chooser, chooser->terms->closes);
    DatedBy by = sightings_date_fetch(&chooser->sightings, chooser->last_with_snapshot).by;
    if (by == DATED_BY_SIGHT || by == DATED_BY_COMMIT) {
        add_nothing(
            chooser, VERDICT_INTERNAL_ERROR,
            arena_format(
                chooser->scratch,
                "the task closed %s, before this repository was first collected, "
                "so pargrade cannot tell what it held then; to grade it as it is, "
                "move or remove \"closes\" in course.yaml, or date it with `pargrade redate`",
                closes));
        return;
    }
    add_nothing(chooser, VERDICT_MISSING,
                arena_format(chooser->scratch, "nothing was handed in before %s", closes));
    remark_on_closing(chooser, NULL);
}

static bool was_reached_in_time(Chooser *chooser) {
    VEC_EACH (fetch, &chooser->in_time) {
        Dating dating = sightings_date_fetch(&chooser->sightings, *fetch);
        if (!chooser->terms->closes || dating.by != DATED_BY_SIGHT ||
            dating.latest <= chooser->terms->closes)
            return true;
    }
    return false;
}

static void choose(Chooser *chooser, const char *location) {
    sort_out_fetches(chooser, location);
    if (!chooser->last && !location[0])
        add_nothing(chooser, VERDICT_MISSING, "the roster names no repository");
    else if (!chooser->last)
        add_nothing(chooser, VERDICT_INTERNAL_ERROR,
                    "this repository has not been collected yet; grade without --no-fetch");
    else if (!chooser->last_with_snapshot)
        add_nothing(chooser, fetch_failed(chooser->last) ? VERDICT_INTERNAL_ERROR : VERDICT_MISSING,
                    chooser->last->message);
    else if (!was_reached_in_time(chooser))
        choose_none_in_time(chooser);
    else
        choose_among_those_in_time(chooser);
}

static void remark_on_lapsed_fix(const Chooser *chooser) {
    const Decision *fix = terms_last(chooser->terms, DECISION_FIX, NULL);
    VEC_EACH (attempt, &chooser->choice->attempts)
        fix = fix && attempt->fix == fix->number ? NULL : fix;
    if (fix)
        remark(chooser, "fix_lapsed", "fix lapsed: staff mended other work than is graded now");
}

bool choice_make(Choice *out, Arena *arena, const Terms *terms, const Task *task,
                 const Member *member, const char *picked, Error *error) {
    *out = (Choice){0};
    Chooser chooser = {.choice = out,
                       .kept = arena,
                       .scratch = terms->arena,
                       .terms = terms,
                       .sightings = {terms, task, .within = member_within(member, picked)}};
    if (!records_fetches(&chooser.sightings.history, terms->arena, terms->store, task->name,
                         member->id, error))
        return false;
    choose(&chooser, member->location);
    remark_on_lapsed_fix(&chooser);
    return true;
}

void choice_describe(json_t *result, const Choice *choice, const Attempt *attempt) {
    static const char *const datings[] = {[DATED_BY_SIGHT] = "seen",
                                          [DATED_BY_COMMIT] = "commit",
                                          [DATED_BY_PLATFORM] = "platform",
                                          [DATED_BY_MARK] = "platform",
                                          [DATED_BY_STAFF] = "staff"};
    json_put_text(result, "dated_by", attempt->dating.latest ? datings[attempt->dating.by] : NULL);
    json_put_text(result, "commit", attempt->commit);
    json_put_text(result, "snapshot", attempt->snapshot);
    json_put_time(result, "first_seen", attempt->first_seen);
    json_put_time(result, "committed", attempt->dating.committed);
    json_put_bool(result, "late", false);
    json_put_bool(result, "stale", false);
    if (attempt->dating.by != DATED_BY_SIGHT && attempt->dating.by != DATED_BY_MARK)
        json_put_time(result, "handed_in", attempt->dating.latest);
    if (attempt->fix)
        json_put_text(result, "fixed_snapshot", attempt->submission.snapshot.hex);
    json_put_array(result, "notes");
    VEC_EACH (said, &choice->remarks) {
        json_put_bool(result, said->flag, true);
        result_add_note(result, said->text);
    }
}
