#include "grades/choice.h"

#include "grades/doubts.h"

typedef struct {
    Choice *choice;
    Arena *kept, *scratch;
    const Terms *terms;
    Sightings sightings;
    const FetchRecord *last, *last_with_snapshot; // of the student's own; NULL where there is none
    FetchList in_time, too_late;                  // all that did not fail, by the closing time
    const FetchRecord *graded;                    // the newest that is a candidate
} Chooser;

static const char *keep(const Chooser *chooser, const char *text) {
    return text ? arena_strdup(chooser->kept, text) : NULL;
}

static const char *when(const Chooser *chooser, int64_t time) {
    return terms_format_time(chooser->terms, time);
}

static void rule(const Chooser *chooser, Candidate *candidate, Verdict verdict,
                 const char *message) {
    candidate->verdict = verdict;
    candidate->ruling = message ? keep(chooser, message) : "nothing was handed in";
}

static void add(Chooser *chooser, Candidate candidate) {
    const Content *content =
        candidate.ruling
            ? NULL
            : sightings_content(&chooser->sightings, keep(chooser, candidate.graded.hex));
    if (content && !content->fault && content->has_answer)
        candidate.work = keep(chooser, content->work.hex);
    *VEC_ADD(chooser->kept, &chooser->choice->candidates) = candidate;
}

// Under `attempts: best` the student's own version stays in the running.
static void add_with_fix(Chooser *chooser, Candidate candidate) {
    const Decision *fix = sightings_decision(&chooser->sightings, DECISION_FIX, candidate.snapshot);
    Candidate mended = candidate;
    if (fix && digest_parse(&mended.graded, fix->fixed)) {
        mended.fix = fix->number;
        if (!candidate.snapshot)
            mended.ruling = NULL;
        add(chooser, mended);
    }
    if (!mended.fix || (chooser->terms->policy.best_attempt && candidate.snapshot))
        add(chooser, candidate);
}

static void add_nothing(Chooser *chooser, Verdict verdict, const char *message) {
    Candidate candidate = {0};
    rule(chooser, &candidate, verdict, message);
    add_with_fix(chooser, candidate);
}

// A platform, the server or staff may know that it was there before.
static bool is_after_reveal(const Reveal *reveal, const FirstSighting *sighting) {
    DatedBy by = sighting->dating.by;
    return reveal->time && sighting->first->number > reveal->fetch &&
           ((by != DATED_BY_PLATFORM && by != DATED_BY_STAFF && by != DATED_BY_SERVER) ||
            sighting->dating.latest >= reveal->time);
}

static void add_candidate(Chooser *chooser, const FetchRecord *fetch) {
    FirstSighting sighting = sightings_date_work(&chooser->sightings, fetch);
    Candidate candidate = {.snapshot = keep(chooser, fetch->snapshot),
                           .commit = keep(chooser, fetch->commit),
                           .first_seen = sighting.first->time,
                           .dating = sighting.dating,
                           .was_sent =
                               fetches_were_sent(&chooser->sightings.history, fetch->snapshot),
                           .after_reveal = is_after_reveal(&chooser->terms->reveal, &sighting)};
    if (!digest_parse(&candidate.graded, fetch->snapshot))
        rule(chooser, &candidate, VERDICT_INTERNAL_ERROR, "the record of a fetch is damaged");
    else if (sighting.doubt && sightings_has_answer(&chooser->sightings, fetch->snapshot))
        rule(chooser, &candidate, VERDICT_INTERNAL_ERROR, sighting.doubt);
    else
        candidate.is_starter = sightings_content(&chooser->sightings, fetch->snapshot)->is_starter;
    if (candidate.ruling)
        candidate.dating = (Dating){0};
    add_with_fix(chooser, candidate);
}

// What a former location held may be another student's work, unless the present one has held it
// too. A location that was only cleared from the roster stands.
static bool is_students_own(const Chooser *chooser, const FetchRecord *fetch,
                            const char *location) {
    if (fetch_was_sent(fetch) || string_equal(fetch->location, location) ||
        (!location[0] && fetch->snapshot))
        return true;
    VEC_EACH (other, &chooser->sightings.history)
        if (fetch->snapshot && string_equal(other->snapshot, fetch->snapshot) &&
            string_equal(other->location, location))
            return true;
    return false;
}

static bool came_in_time(Chooser *chooser, const FetchRecord *fetch) {
    int64_t closes = chooser->terms->closes;
    return !closes || terms_dating(chooser->terms, sightings_date_fetch(&chooser->sightings, fetch))
                              .earliest <= closes;
}

// A repository takes over from a hand-in at the server only with work that is new since then.
// Unless a look has shown that it was not there yet, its commit's date tells.
static bool is_newer_than_sent(Chooser *chooser, const FetchRecord *fetch,
                               const FetchRecord *before, const FetchRecord *sent) {
    Sightings *sightings = &chooser->sightings;
    if (!sightings_has_answer(sightings, fetch->snapshot) ||
        sightings_content(sightings, fetch->snapshot)->is_starter)
        return false;
    if (before && sightings_same_work(sightings, before->snapshot, fetch->snapshot))
        return false;
    if (before && sightings_unread_since(sightings, fetch) > sent->time)
        return true;
    int64_t claimed = sightings_claims(sightings, fetch).newest;
    return !claimed || claimed > sent->time;
}

static void sort_out_fetches(Chooser *chooser, const char *location) {
    const FetchRecord *sent = NULL, *looked = NULL;
    VEC_EACH (fetch, &chooser->sightings.history) {
        const FetchRecord *before = looked;
        if (fetch->number > chooser->choice->last_fetch)
            chooser->choice->last_fetch = fetch->number;
        if (!is_students_own(chooser, fetch, location))
            continue;
        if (!fetch_was_sent(fetch) || !chooser->last || chooser->last->outcome != FETCH_FAILED)
            chooser->last = fetch;
        if (fetch->outcome == FETCH_FAILED)
            continue;
        *(fetch_was_sent(fetch) ? &sent : &looked) = fetch;
        if (sent && sent != fetch && !is_newer_than_sent(chooser, fetch, before, sent))
            continue;
        chooser->last_with_snapshot = fetch->snapshot ? fetch : chooser->last_with_snapshot;
        FetchList *list = came_in_time(chooser, fetch) ? &chooser->in_time : &chooser->too_late;
        *VEC_ADD(chooser->scratch, list) = fetch;
    }
    // One who hands in at the server may never have made the repository that the roster names.
    if (sent && !looked)
        chooser->last = sent;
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
        notes_add(&chooser->choice->notes, chooser->kept, NOTE_ANSWER_GONE,
                  "graded as collected %s, because now: %s", when(chooser, fetch->time),
                  why ? why : "");
        return fetch;
    }
    return last;
}

static void add_earlier_attempts(Chooser *chooser, const FetchRecord *newest) {
    for (size_t i = chooser->in_time.count; i-- > 0;) {
        const FetchRecord *fetch = chooser->in_time.items[i];
        bool is_new = fetch < newest && fetch->snapshot;
        VEC_EACH (known, &chooser->choice->candidates)
            is_new = is_new &&
                     !sightings_same_work(&chooser->sightings, known->snapshot, fetch->snapshot);
        if (is_new && has_answer(chooser, fetch))
            add_candidate(chooser, fetch);
    }
}

static void note_closing(Chooser *chooser, const FetchRecord *graded) {
    const FetchRecord *newest = chooser->last_with_snapshot;
    if (!came_in_time(chooser, newest) && has_answer(chooser, newest) &&
        !(graded && sightings_same_work(&chooser->sightings, newest->snapshot, graded->snapshot)))
        notes_add(&chooser->choice->notes, chooser->kept, NOTE_CHANGED_AFTER_CLOSING,
                  "changes first seen after %s were not graded",
                  when(chooser, chooser->terms->closes));
}

// Only the files that a task asks for are dated, but staff may mark a report beside them.
static void note_other_files(Chooser *chooser, const FetchRecord *graded) {
    const Terms *terms = chooser->terms;
    const FetchRecord *first = chooser->sightings.history.items;
    if (!terms->policy.rubric.count || !terms->due || !graded->snapshot)
        return;
    while (!string_equal(first->snapshot, graded->snapshot))
        first++;
    int64_t time = sightings_date_fetch(&chooser->sightings, first).latest;
    if (time > terms->due + terms->policy.grace &&
        time > chooser->choice->candidates.items[0].dating.latest)
        notes_add(&chooser->choice->notes, chooser->kept, NOTE_OTHER_FILES_LATE,
                  "files beside the answer changed %s, after the due time; "
                  "no penalty is taken for that",
                  when(chooser, time));
}

// Why a fetch failed is about hosts, accounts and folders.
static void note_stale(Chooser *chooser, const FetchRecord *graded) {
    const char *time = when(chooser, graded->time);
    VEC_EACH (fetch, &chooser->sightings.history)
        if (fetch->outcome <= FETCH_EMPTY &&
            string_equal(fetch->location, chooser->last->location) &&
            fetch_last_look(fetch) > chooser->choice->looked)
            chooser->choice->looked = fetch_last_look(fetch);
    Note *note = notes_add(&chooser->choice->notes, chooser->kept, NOTE_STALE,
                           "graded as collected %s, because the last fetch gave: %s", time,
                           chooser->last->message);
    note->student_text =
        arena_format(chooser->kept, "graded as collected %s, because the last fetch failed", time);
}

static void choose_among_those_in_time(Chooser *chooser) {
    const FetchRecord *graded = chooser->graded = last_with_an_answer(chooser);
    if (graded->snapshot)
        add_candidate(chooser, graded);
    else
        add_nothing(chooser, VERDICT_MISSING, graded->message);
    if (chooser->terms->policy.best_attempt)
        add_earlier_attempts(chooser, graded);
    if (chooser->last->outcome == FETCH_FAILED)
        note_stale(chooser, graded);
    note_closing(chooser, graded);
    note_other_files(chooser, graded);
}

static void choose_none_in_time(Chooser *chooser) {
    add_nothing(chooser, VERDICT_MISSING,
                arena_format(chooser->scratch, "nothing was handed in before %s",
                             when(chooser, chooser->terms->closes)));
    note_closing(chooser, NULL);
}

static void choose(Chooser *chooser, const char *location) {
    sort_out_fetches(chooser, location);
    if (!chooser->last && !location[0])
        add_nothing(chooser, VERDICT_MISSING,
                    "nothing was handed in, and the roster names no repository");
    else if (!chooser->last)
        add_nothing(chooser, VERDICT_INTERNAL_ERROR,
                    "this repository has not been collected yet; grade without --no-fetch");
    else if (!chooser->last_with_snapshot)
        add_nothing(chooser,
                    chooser->last->outcome == FETCH_FAILED ? VERDICT_INTERNAL_ERROR
                                                           : VERDICT_MISSING,
                    chooser->last->message);
    else if (!chooser->in_time.count)
        choose_none_in_time(chooser);
    else
        choose_among_those_in_time(chooser);
}

static void note_lapsed_fix(const Chooser *chooser) {
    const Decision *fix = terms_last(chooser->terms, DECISION_FIX, NULL);
    VEC_EACH (candidate, &chooser->choice->candidates)
        fix = fix && candidate->fix == fix->number ? NULL : fix;
    if (fix)
        notes_add(&chooser->choice->notes, chooser->kept, NOTE_FIX_LAPSED,
                  "staff mended other work than is graded now");
}

// A hand-in at the server may be entered long after it came, or before an earlier look is.
static FetchRecords in_order(Arena *arena, const FetchRecords *history) {
    FetchRecords sorted = {0};
    if (!fetches_were_sent(history, NULL))
        return *history;
    VEC_EACH (fetch, history) {
        FetchRecord *place = VEC_ADD(arena, &sorted);
        for (; place > sorted.items && place[-1].time > fetch->time; place--)
            place[0] = place[-1];
        *place = *fetch;
    }
    return sorted;
}

Choice choice_make(Arena *arena, const Terms *terms, const char *location,
                   const FetchRecords *history, const ContentReader *reader) {
    Choice choice = {0};
    Chooser chooser = {.choice = &choice,
                       .kept = arena,
                       .scratch = terms->arena,
                       .terms = terms,
                       .sightings = {terms, reader, .history = in_order(terms->arena, history)}};
    choose(&chooser, location);
    note_lapsed_fix(&chooser);
    choice.doubts = doubts_about(arena, &chooser.sightings,
                                 &(Sorted){chooser.in_time, chooser.too_late, chooser.graded});
    return choice;
}

Receipt candidate_receipt(const Candidate *candidate) {
    const Dating *dating = &candidate->dating;
    bool has_own_time = dating->by != DATED_BY_SIGHT && dating->by != DATED_BY_MARK;
    return (Receipt){.snapshot = candidate->snapshot,
                     .commit = candidate->commit,
                     .fixed_snapshot = candidate->fix ? candidate->graded.hex : NULL,
                     .work = candidate->work,
                     .first_seen = candidate->first_seen,
                     .committed = dating->committed,
                     .handed_in = has_own_time ? dating->latest : 0,
                     .was_sent = candidate->was_sent,
                     .dated = dating->latest != 0,
                     .dated_by = dating->by};
}
