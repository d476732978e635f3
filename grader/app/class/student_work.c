#include "app/class/student_work.h"

#include "grades/price.h"
#include "judge/result.h"
#include "store/releases.h"
#include "store/serving.h"

static const char *within(const StudentWork *student, bool was_sent) {
    return member_within(&(Member){.folder = student->folder},
                         &(Receipt){.picked = student->pick.path, .was_sent = was_sent});
}

typedef struct {
    const GradedTask *graded;
    const StudentWork *student;
    const FetchRecords *history;
} Snapshots;

static Content read_content(Arena *arena, const char *snapshot, void *context) {
    const Snapshots *snapshots = context;
    SCOPED(arena_dispose) Arena scratch = {0};
    SCOPED(error_dispose) Error error = {0};
    Digest id;
    Spliced tree;
    if (!digest_parse(&id, snapshot))
        return (Content){.fault = "the record of a fetch is damaged"};
    if (!splice_stored(
            &tree, &scratch, snapshots->graded->task, snapshots->graded->store->objects, &id,
            within(snapshots->student, fetches_were_sent(snapshots->history, snapshot)), &error))
        return (Content){.fault = arena_strdup(arena, error_text(&error))};
    Hasher work = hasher_start();
    hasher_add_number(&work, tree.status);
    hasher_add_text(&work, tree.attempt.hex);
    Content content = {.has_answer = tree.status != SPLICE_MISSING,
                       .work = hasher_finish(&work),
                       .message = arena_strdup(arena, tree.message ? tree.message : ""),
                       .is_starter = tree.is_starter,
                       .doubt = tree.doubt ? arena_strdup(arena, tree.doubt) : NULL,
                       .foreign = tree.foreign ? arena_strdup(arena, tree.foreign) : NULL,
                       .is_guess = tree.is_guess,
                       .outside_folder = tree.outside_folder};
    VEC_EACH (path, &tree.paths)
        strings_add(arena, &content.paths, *path);
    return content;
}

void student_work_keep(StudentWork *student, size_t candidate, const Result *result) {
    Result copy = result_copy(&student->arena, result);
    student->results[candidate] = arena_copy(&student->arena, &copy, sizeof copy);
}

static void keep_rulings(StudentWork *student, const Task *task) {
    VEC_EACH (candidate, &student->choice.candidates) {
        SCOPED(arena_dispose) Arena arena = {0};
        if (!candidate->ruling)
            continue;
        Ruling ruling = ruling_of(&arena, candidate->verdict, "%s", candidate->ruling);
        Result result = result_without_runs(&arena, task, &ruling);
        student_work_keep(student, (size_t)(candidate - student->choice.candidates.items), &result);
    }
}

bool student_work_begin(StudentWork *out, const GradedTask *graded, const Member *member,
                        Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    const char *task = graded->task->name;
    FetchRecords history;
    Terms terms;
    *out = (StudentWork){.pass = graded->class.pass};
    if (!graded_terms(&terms, &scratch, graded, member->id, error) ||
        !releases_first(&terms.reveal, graded->store, task, member->id, error) ||
        !records_pick(&out->pick, &out->arena, graded->store, task, member->id, error) ||
        !records_fetches(&history, &scratch, graded->store, task, member->id, error) ||
        (fetches_were_sent(&history, NULL) &&
         !serving_outages(&terms.outages, &scratch, graded->store, error)))
        return false;
    out->folder = arena_strdup(&out->arena, member->folder);
    ContentReader reader = {read_content, &(Snapshots){graded, out, &history}};
    out->choice = choice_make(&out->arena, &terms, member->location, &history, &reader);
    out->closes = terms.closes;
    out->choices = terms.choices;
    out->results =
        (const Result **)arena_alloc(&out->arena, out->choice.candidates.count * sizeof(Result *));
    keep_rulings(out, graded->task);
    return true;
}

void student_work_dispose(StudentWork *student) {
    arena_dispose(&student->arena);
    *student = (StudentWork){0};
}

HandIn student_work_hand_in(const StudentWork *student, size_t candidate) {
    const Candidate *chosen = &student->choice.candidates.items[candidate];
    return (HandIn){chosen->graded, within(student, chosen->was_sent)};
}

static Result result_to_come(Arena *arena, const Task *task) {
    Ruling ruling = ruling_of(arena, VERDICT_INTERNAL_ERROR,
                              "earlier attempts, which could be better, are still to be graded");
    Result result = result_without_runs(arena, task, &ruling);
    result.attempts_pending = true;
    return result;
}

static bool earns_from_hidden_tests(const Result *tests) {
    VEC_EACH (run, &tests->runs)
        if (run->hidden && !run->result_only && run->earned > 0)
            return true;
    return false;
}

static Holds doubts_of(const GradedWork *work, const Terms *terms, const Choice *choice) {
    Holds doubts = {0};
    int64_t seen = work->receipt.first_seen;
    VEC_EACH (doubt, &choice->doubts)
        *VEC_ADD(terms->arena, &doubts) = *doubt;
    if (choice->candidates.items[work->attempts.chosen].after_reveal &&
        earns_from_hidden_tests(&work->tests))
        holds_add(&doubts, terms->arena, HOLD_REVEALED,
                  "the work was first seen %s, after the hidden tests were released",
                  terms_format_time(terms, seen))
            ->since = seen;
    return doubts;
}

bool student_work_choose(GradedWork *out, Terms *terms, const GradedTask *graded,
                         const StudentWork *student, bool unsandboxed, Error *error) {
    const Task *task = graded->task;
    const Candidate *candidates = student->choice.candidates.items;
    Attempts attempts = {
        .closes = student->closes, .choices = student->choices, .looked = student->choice.looked};
    for (size_t i = 0; i < student->choice.candidates.count; i++)
        *VEC_ADD(terms->arena, &attempts.list) =
            attempt_of(candidates[i].dating, candidates[i].fix, student->results[i],
                       task->max_score + task->extra_points);
    if (!graded_add_late_days(terms, graded, &attempts, error))
        return false;
    Pricing pricing = pricing_of(terms, task->max_score);
    attempts.chosen = price_choose(&pricing, &attempts);

    const Result *tests = student->results[attempts.chosen];
    *out = (GradedWork){.tests = tests ? *tests : result_to_come(terms->arena, task),
                        .receipt = candidate_receipt(&candidates[attempts.chosen]),
                        .notes = student->choice.notes,
                        .attempts = attempts};
    out->doubts = doubts_of(out, terms, &student->choice);
    out->tests.is_starter = candidates[attempts.chosen].is_starter;
    out->tests.unsandboxed = unsandboxed;
    out->receipt.picked = student->pick.path;
    out->receipt.best_of = terms->policy.best_attempt ? (int)attempts.list.count : 0;
    return true;
}

bool student_work_store(const GradedTask *graded, const char *id, const StudentWork *student,
                        bool unsandboxed, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Basis basis = {student->pass, student->pick.number, student->choice.last_fetch};
    Terms terms;
    GradedWork work;
    return graded_terms(&terms, &arena, graded, id, error) &&
           student_work_choose(&work, &terms, graded, student, unsandboxed, error) &&
           store_begin(graded->store, error) &&
           results_put(graded->store, graded->task->name, id, basis, &work, error);
}
