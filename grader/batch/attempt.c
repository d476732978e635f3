#include "batch/attempt.h"

#include <time.h>

typedef struct {
    Assessment *assessment;
    Arena *arena;
    const Course *course;
    const Schedule *schedule;
    const char *objects, *within;
    FetchRecords history; // from every location that the roster has ever named
} Chooser;

static bool splice_snapshot(Spliced *out, Arena *arena, const Task *task, const char *objects,
                            const Digest *id, const char *within, Error *error) {
    Snapshot snapshot;
    return snapshot_open(&snapshot, arena, objects, id, error) &&
           splice_hand_in(out, arena, task, &snapshot, within, error);
}

static void settle(Assessment *assessment, Verdict verdict, const char *message) {
    Ruling ruling =
        ruling_of(&assessment->arena, verdict, "%s", message ? message : "nothing was handed in");
    assessment_settle(assessment, &ruling);
}

void attempt_splice(Assessment *assessment, const char *objects, const Digest *snapshot,
                    const char *within) {
    SCOPED(error_dispose) Error error = {0};
    if (!splice_snapshot(&assessment->tree, &assessment->arena, assessment->plan->task, objects,
                         snapshot, within, &error))
        settle(assessment, VERDICT_INTERNAL_ERROR, error_text(&error));
}

static void note(const Chooser *chooser, const char *flag, const char *text) {
    json_put_bool(chooser->assessment->details, flag, true);
    json_array_append_new(json_put_array(chooser->assessment->details, "notes"), json_text(text));
}

static const char *when(const Chooser *chooser, int64_t time) {
    return course_format_time(chooser->arena, chooser->course, time);
}

static void put_time(json_t *details, const char *key, int64_t time) {
    char text[32];
    struct tm fields;
    bool known = time && gmtime_r(&(time_t){time}, &fields) &&
                 strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    json_put_text(details, key, known ? text : NULL);
}

static bool splice_fetch(Spliced *out, Arena *arena, const Chooser *chooser,
                         const FetchRecord *fetch, Error *error) {
    Digest id;
    if (!digest_parse(&id, fetch->snapshot))
        return fail(error, "the record of a fetch is damaged");
    return splice_snapshot(out, arena, chooser->assessment->plan->task, chooser->objects, &id,
                           chooser->within, error);
}

// If `other` cannot be read, the answer is no, and `error` says why.
static bool holds_same_work(const Chooser *chooser, const FetchRecord *other,
                            const FetchRecord *graded, Error *error) {
    const Spliced *tree = &chooser->assessment->tree;
    SCOPED(arena_dispose) Arena arena = {0};
    Spliced earlier;
    if (!graded->snapshot || string_equal(other->snapshot, graded->snapshot))
        return graded->snapshot != NULL;
    return splice_fetch(&earlier, &arena, chooser, other, error) &&
           earlier.status == tree->status && digest_equal(&earlier.attempt, &tree->attempt);
}

// An attempt dates from when its files were first seen, whatever else changed and whatever the
// commit claims.
static void date_attempt(const Chooser *chooser, const FetchRecord *graded) {
    int64_t due = chooser->schedule->due;
    const FetchRecord *first = chooser->history.items;
    const char *doubt = NULL;
    for (const char *tried = NULL; first < graded; tried = first->snapshot, first++) {
        SCOPED(error_dispose) Error error = {0};
        if (first->snapshot && !string_equal(first->snapshot, tried) &&
            holds_same_work(chooser, first, graded, &error))
            break;
        if (error.message.size && first->time <= due)
            doubt = arena_format(chooser->arena,
                                 "cannot tell whether this work was on time, because what was "
                                 "collected %s cannot be read; restore it from a backup\n%s",
                                 when(chooser, first->time), error_text(&error));
    }
    json_t *details = chooser->assessment->details;
    put_time(details, "first_seen", first->time);
    put_time(details, "committed", first->commit_time);
    if (!due || first->time <= due || chooser->assessment->tree.status == SPLICE_MISSING)
        return;
    if (doubt)
        settle(chooser->assessment, VERDICT_INTERNAL_ERROR, doubt);
    else
        note(chooser, "late",
             arena_format(chooser->arena, "late: due %s, first seen %s%s%s", when(chooser, due),
                          when(chooser, first->time), first->commit_time ? ", commit dated " : "",
                          first->commit_time ? when(chooser, first->commit_time) : ""));
}

static bool failed(const FetchRecord *fetch) {
    return string_equal(fetch->outcome, "failed");
}

// What a former location held may be another student's work, unless the present one has held it
// too. A location that was only cleared from the roster stands.
static bool is_students_own(const Chooser *chooser, const FetchRecord *fetch,
                            const char *location) {
    if (string_equal(fetch->location, location) || (!location[0] && fetch->snapshot))
        return true;
    VEC_EACH (other, &chooser->history)
        if (fetch->snapshot && string_equal(other->snapshot, fetch->snapshot) &&
            string_equal(other->location, location))
            return true;
    return false;
}

// The last fetches of each kind; NULL where there is none.
typedef struct {
    const FetchRecord *any, *with_snapshot;
    VEC(const FetchRecord *) in_time; // all that did not fail, up to the closing time
} Latest;

static Latest find_latest(const Chooser *chooser, const char *location) {
    int64_t closes = chooser->schedule->closes;
    Latest latest = {0};
    VEC_EACH (fetch, &chooser->history) {
        if (!is_students_own(chooser, fetch, location))
            continue;
        latest.any = fetch;
        latest.with_snapshot = fetch->snapshot ? fetch : latest.with_snapshot;
        if (!failed(fetch) && (!closes || fetch->time <= closes))
            *VEC_ADD(chooser->arena, &latest.in_time) = fetch;
    }
    return latest;
}

static const FetchRecord *last_in_time(const Latest *latest) {
    return latest->in_time.items[latest->in_time.count - 1];
}

// One that cannot be read counts, so that it ends as our fault and not as `missing`.
static bool holds_an_answer(const Chooser *chooser, const FetchRecord *fetch) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Spliced tree;
    return !splice_fetch(&tree, &arena, chooser, fetch, &ignored) || tree.status != SPLICE_MISSING;
}

static const FetchRecord *last_with_an_answer(const Chooser *chooser, const Latest *latest) {
    const char *tried = last_in_time(latest)->snapshot;
    for (size_t i = latest->in_time.count; i-- > 0;) {
        const FetchRecord *fetch = latest->in_time.items[i];
        if (!fetch->snapshot || string_equal(fetch->snapshot, tried))
            continue;
        if (holds_an_answer(chooser, fetch))
            return fetch;
        tried = fetch->snapshot;
    }
    return NULL;
}

static void splice_for_grading(const Chooser *chooser, const FetchRecord *fetch) {
    Assessment *assessment = chooser->assessment;
    SCOPED(error_dispose) Error error = {0};
    json_put_text(assessment->details, "commit", fetch->commit);
    json_put_text(assessment->details, "snapshot", fetch->snapshot);
    if (!fetch->snapshot)
        assessment->tree = (Spliced){.status = SPLICE_MISSING,
                                     .message = arena_format(&assessment->arena, "%s",
                                                             fetch->message ? fetch->message : "")};
    else if (!splice_fetch(&assessment->tree, &assessment->arena, chooser, fetch, &error))
        settle(assessment, VERDICT_INTERNAL_ERROR, error_text(&error));
}

// Emptying a repository, or removing the answer from it, does not undo a hand-in.
static const FetchRecord *splice_last_answer(const Chooser *chooser, const Latest *latest) {
    const Assessment *assessment = chooser->assessment;
    const FetchRecord *last = last_in_time(latest);
    splice_for_grading(chooser, last);
    const FetchRecord *earlier = !assessment->result && assessment->tree.status == SPLICE_MISSING
                                     ? last_with_an_answer(chooser, latest)
                                     : NULL;
    if (!earlier)
        return last;
    note(chooser, "answer_gone",
         arena_format(chooser->arena, "answer gone: graded as collected %s, because now: %s",
                      when(chooser, earlier->time), assessment->tree.message));
    splice_for_grading(chooser, earlier);
    return earlier;
}

static void grade_latest(const Chooser *chooser, const Latest *latest) {
    int64_t closes = chooser->schedule->closes;
    SCOPED(error_dispose) Error ignored = {0};
    const FetchRecord *graded = splice_last_answer(chooser, latest);
    if (graded->snapshot && !chooser->assessment->result)
        date_attempt(chooser, graded);
    if (failed(latest->any))
        note(chooser, "stale",
             arena_format(chooser->arena,
                          "stale: graded as collected %s, because the last fetch gave: %s",
                          when(chooser, graded->time), latest->any->message));
    if (closes && latest->with_snapshot->time > closes &&
        !string_equal(latest->with_snapshot->snapshot, last_in_time(latest)->snapshot) &&
        !holds_same_work(chooser, latest->with_snapshot, graded, &ignored))
        note(chooser, "changed_after_closing",
             arena_format(chooser->arena, "closed: changes first seen after %s were not graded",
                          when(chooser, closes)));
}

static void choose(const Chooser *chooser, const char *location) {
    Assessment *assessment = chooser->assessment;
    Latest latest = find_latest(chooser, location);
    if (!latest.any && !location[0])
        settle(assessment, VERDICT_MISSING, "the roster names no repository");
    else if (!latest.any)
        settle(assessment, VERDICT_INTERNAL_ERROR,
               "this repository has not been collected yet; grade without --no-fetch");
    else if (!latest.with_snapshot)
        settle(assessment, failed(latest.any) ? VERDICT_INTERNAL_ERROR : VERDICT_MISSING,
               latest.any->message);
    else if (!latest.in_time.count)
        settle(assessment, VERDICT_INTERNAL_ERROR,
               arena_format(chooser->arena,
                            "the task closed %s, before this repository was first "
                            "collected, so pargrade cannot tell what it held then; to grade it as "
                            "it is, move or remove \"closes\" in course.yaml",
                            when(chooser, chooser->schedule->closes)));
    else
        grade_latest(chooser, &latest);
}

json_t *attempt_blank_details(void) {
    return json_pack("{snsnsnsnsbsbs[]}", "commit", "snapshot", "first_seen", "committed", "late",
                     false, "stale", false, "notes");
}

bool attempt_prepare(Assessment *assessment, const Member *member, const char *picked,
                     Error *error) {
    Workshop *workshop = assessment->plan->workshop;
    Store *store = &workshop->stores[SCOPE_COURSE];
    const char *task = assessment->plan->task->name;
    SCOPED(arena_dispose) Arena arena = {0};
    Chooser chooser = {.assessment = assessment,
                       .arena = &arena,
                       .course = workshop->course,
                       .schedule = course_schedule(workshop->course, task),
                       .objects = store->objects,
                       .within = picked || !member->folder[0] ? picked : member->folder};
    if (!records_fetches(&chooser.history, &arena, store, task, member->id, error))
        return false;
    assessment->details = attempt_blank_details();
    if (picked)
        json_put_text(assessment->details, "picked", picked);
    if (workshop->options.unsandboxed)
        json_put_bool(assessment->details, "unsandboxed", true);
    choose(&chooser, member->location);
    return true;
}
