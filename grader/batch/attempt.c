#include "batch/attempt.h"

#include "base/path.h"
#include "source/fetch.h"

#include <time.h>

typedef struct {
    Assessment *assessment;
    Arena *arena;
    const Course *course;
    const Schedule *schedule;
    const char *objects, *within;
    FetchRecords history;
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

static bool holds_same_work(const Chooser *chooser, const FetchRecord *other,
                            const FetchRecord *graded) {
    const Spliced *tree = &chooser->assessment->tree;
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Digest id;
    Spliced earlier;
    if (string_equal(other->snapshot, graded->snapshot))
        return true;
    return digest_parse(&id, other->snapshot) &&
           splice_snapshot(&earlier, &arena, chooser->assessment->plan->task, chooser->objects, &id,
                           chooser->within, &ignored) &&
           earlier.status == tree->status && digest_equal(&earlier.attempt, &tree->attempt);
}

// An attempt dates from when its files were first seen, whatever else changed and whatever the
// commit claims.
static void date_attempt(const Chooser *chooser, const FetchRecord *graded) {
    const FetchRecord *first = chooser->history.items;
    for (const char *tried = NULL; first < graded; tried = first->snapshot, first++)
        if (first->snapshot && !string_equal(first->snapshot, tried) &&
            holds_same_work(chooser, first, graded))
            break;
    json_t *details = chooser->assessment->details;
    put_time(details, "first_seen", first->time);
    put_time(details, "committed", first->commit_time);
    int64_t due = chooser->schedule->due;
    if (!due || first->time <= due || chooser->assessment->tree.status == SPLICE_MISSING)
        return;
    note(chooser, "late",
         arena_format(chooser->arena, "late: due %s, first seen %s%s%s", when(chooser, due),
                      when(chooser, first->time), first->commit_time ? ", commit dated " : "",
                      first->commit_time ? when(chooser, first->commit_time) : ""));
}

static bool failed(const FetchRecord *fetch) {
    return string_equal(fetch->outcome, "failed");
}

// The last word from the student's repository up to a time (0: any). What another repository
// held may be another student's work; and a repository that was emptied does not undo a hand-in.
static const FetchRecord *last_answer(const Chooser *chooser, const char *location, int64_t until) {
    const FetchRecord *last = NULL;
    VEC_EACH (fetch, &chooser->history) {
        bool counts = !failed(fetch) && (!location[0] || string_equal(fetch->location, location)) &&
                      (!until || fetch->time <= until);
        if (counts && !(last && last->snapshot && string_equal(fetch->outcome, "empty")))
            last = fetch;
    }
    return last;
}

static void grade_fetch(const Chooser *chooser, const FetchRecord *graded) {
    Assessment *assessment = chooser->assessment;
    Digest snapshot;
    if (!digest_parse(&snapshot, graded->snapshot)) {
        settle(assessment, VERDICT_MISSING, graded->message);
        return;
    }
    json_put_text(assessment->details, "commit", graded->commit);
    json_put_text(assessment->details, "snapshot", graded->snapshot);
    attempt_splice(assessment, chooser->objects, &snapshot, chooser->within);
    if (!assessment->result)
        date_attempt(chooser, graded);
}

static void choose(const Chooser *chooser, const char *location) {
    Assessment *assessment = chooser->assessment;
    int64_t closes = chooser->schedule->closes;
    const FetchRecord *latest = &chooser->history.items[chooser->history.count - 1];
    const FetchRecord *newest = last_answer(chooser, location, 0);
    const FetchRecord *graded = last_answer(chooser, location, closes);
    if (!newest || (failed(latest) && !newest->snapshot)) {
        settle(assessment, VERDICT_INTERNAL_ERROR,
               failed(latest) ? latest->message : "this repository has not been collected yet");
    } else if (!graded && newest->snapshot) {
        settle(assessment, VERDICT_INTERNAL_ERROR,
               arena_format(chooser->arena,
                            "the task closed %s, before this repository was first "
                            "collected, so pargrade cannot tell what it held then; to grade it as "
                            "it is, move or remove \"closes\" in course.yaml",
                            when(chooser, closes)));
    } else {
        graded = graded ? graded : newest;
        grade_fetch(chooser, graded);
        if (newest != latest && newest->snapshot)
            note(chooser, "stale",
                 arena_format(chooser->arena,
                              "stale: graded as collected %s, because the last "
                              "fetch gave: %s",
                              when(chooser, graded->time),
                              latest->message ? latest->message : latest->outcome));
        if (newest != graded && newest->snapshot && !holds_same_work(chooser, newest, graded))
            note(chooser, "changed_after_closing",
                 arena_format(chooser->arena,
                              "not graded: changes first seen after the task "
                              "closed %s",
                              when(chooser, closes)));
    }
}

bool attempt_prepare(Assessment *assessment, const Member *member, Error *error) {
    Workshop *workshop = assessment->plan->workshop;
    Store *store = &workshop->stores[SCOPE_COURSE];
    const char *task = assessment->plan->task->name;
    SCOPED(arena_dispose) Arena arena = {0};
    Chooser chooser = {assessment,
                       &arena,
                       workshop->course,
                       course_schedule(workshop->course, task),
                       store->objects,
                       NULL,
                       {0}};
    if (!records_pick(&chooser.within, &assessment->arena, store, task, member->id, error) ||
        !records_fetches(&chooser.history, &arena, store, task, member->id, error))
        return false;
    if (!chooser.within && member->folder[0])
        chooser.within = member->folder;
    assessment->details = json_pack("{snsnsnsnsbsbs[]}", "commit", "snapshot", "first_seen",
                                    "committed", "late", false, "stale", false, "notes");
    if (chooser.history.count)
        choose(&chooser, source_location_shown(&arena, member->repo));
    else
        settle(assessment, VERDICT_INTERNAL_ERROR, "this repository has not been collected yet");
    return true;
}
