#include "app/class/grading.h"

#include "app/class/graded.h"
#include "app/class/survey.h"
#include "grades/choice.h"
#include "grades/grade.h"
#include "grades/price.h"
#include "judge/result.h"
#include "plan/task_record.h"
#include "store/policies.h"
#include "store/releases.h"

// One student, from choosing their candidates until the last of those is back.
typedef struct {
    Arena arena;
    Choice choice;
    Pick pick;
    int64_t closes, choices; // of the terms that the choice was made under
    const Result **results;  // by candidate; NULL for one that is not graded
    size_t awaited;
} StudentWork;

typedef struct {
    size_t member, candidate;
} Slot;

typedef struct {
    Arena arena;
    Plan *plan;
    const ClassWork *work;
    GradedTask now;        // under course.yaml's policy
    GradedTask before;     // under the stored one, for a preview
    StudentWork *students; // by member
    size_t student_count;
    VEC(HandIn) hand_ins;
    VEC(Slot) slots; // whose each hand-in is
} Grading;

static void grading_dispose(Grading *grading) {
    for (size_t i = 0; i < grading->student_count; i++)
        arena_dispose(&grading->students[i].arena);
    arena_dispose(&grading->arena);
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

static bool choose_work(GradedWork *out, Terms *terms, const Grading *grading,
                        const StudentWork *student, Error *error) {
    const Task *task = grading->plan->task;
    const Candidate *candidates = student->choice.candidates.items;
    Attempts attempts = {
        .closes = student->closes, .choices = student->choices, .looked = student->choice.looked};
    for (size_t i = 0; i < student->choice.candidates.count; i++)
        *VEC_ADD(terms->arena, &attempts.list) = attempt_of(candidates[i].dating, candidates[i].fix,
                                                            student->results[i], task->max_score);
    if (!graded_add_late_days(terms, &grading->now, &attempts, error))
        return false;
    Pricing pricing = pricing_of(terms, task->max_score);
    attempts.chosen = price_choose(&pricing, &attempts);

    const Result *tests = student->results[attempts.chosen];
    *out = (GradedWork){tests ? *tests : result_to_come(terms->arena, task),
                        candidate_receipt(&candidates[attempts.chosen]),
                        student->choice.notes,
                        attempts,
                        {0}};
    VEC_EACH (doubt, &student->choice.doubts)
        *VEC_ADD(terms->arena, &out->doubts) = *doubt;
    if (candidates[attempts.chosen].after_reveal && earns_from_hidden_tests(&out->tests))
        holds_add(&out->doubts, terms->arena, HOLD_REVEALED,
                  "the work was first seen %s, after the hidden tests were released",
                  terms_format_time(terms, out->receipt.first_seen))
            ->since = out->receipt.first_seen;
    out->tests.is_starter = candidates[attempts.chosen].is_starter;
    out->tests.unsandboxed = grading->plan->runner->options.unsandboxed;
    out->receipt.picked = student->pick.path;
    out->receipt.best_of = terms->policy.best_attempt ? (int)attempts.list.count : 0;
    return true;
}

static bool show_change(const Grading *grading, size_t index, const GradedWork *work,
                        const Terms *terms, Error *error) {
    const Member *member = &grading->now.class.members.items[index];
    Circumstances circumstances = {0};
    Grade before;
    if (!graded_grade(&before, terms->arena, &grading->before, member, error) ||
        !survey_circumstances(&circumstances, &grading->now, member, terms, work, error))
        return false;
    // The edit is what is being tried, and the stored results say nothing of who would pass.
    circumstances.edit = circumstances.unvouched = NULL;
    Grade after = grade_under(terms, member, work, &circumstances);
    changes_set(grading->work->preview, index, &before, &after);
    return true;
}

static bool conclude(Grading *grading, size_t member, Error *error) {
    const GradedTask *graded = &grading->now;
    StudentWork *student = &grading->students[member];
    SCOPED(arena_dispose) Arena arena = {0};
    arena_take_over(&arena, &student->arena);
    Terms terms;
    GradedWork work;
    if (!graded_terms(&terms, &arena, graded, graded->class.members.items[member].id, error) ||
        !choose_work(&work, &terms, grading, student, error))
        return false;
    if (grading->work->preview)
        return show_change(grading, member, &work, &terms, error);
    Basis basis = {graded->class.pass, student->pick.number, student->choice.last_fetch};
    return store_begin(graded->store, error) &&
           results_put(graded->store, graded->task->name, terms.student, basis, &work, error);
}

static void keep_result(StudentWork *student, size_t candidate, Result result) {
    student->results[candidate] = arena_copy(&student->arena, &result, sizeof result);
}

static bool take(size_t index, const Result *result, void *context, Error *error) {
    Grading *grading = context;
    Slot slot = grading->slots.items[index];
    StudentWork *student = &grading->students[slot.member];
    keep_result(student, slot.candidate, result_copy(&student->arena, result));
    return --student->awaited || conclude(grading, slot.member, error);
}

typedef struct {
    const GradedTask *graded;
    const char *within;
} Snapshots;

static Content read_content(Arena *arena, const char *snapshot, void *context) {
    const Snapshots *snapshots = context;
    SCOPED(arena_dispose) Arena scratch = {0};
    SCOPED(error_dispose) Error error = {0};
    Digest id;
    Spliced tree;
    if (!digest_parse(&id, snapshot))
        return (Content){.fault = "the record of a fetch is damaged"};
    if (!splice_stored(&tree, &scratch, snapshots->graded->task, snapshots->graded->store->objects,
                       &id, snapshots->within, &error))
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

static bool choose_candidates(StudentWork *out, const GradedTask *graded, const Member *member,
                              Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    FetchRecords history;
    Terms terms;
    if (!graded_terms(&terms, &scratch, graded, member->id, error) ||
        !releases_first(&terms.reveal, graded->store, graded->task->name, member->id, error) ||
        !records_pick(&out->pick, &out->arena, graded->store, graded->task->name, member->id,
                      error) ||
        !records_fetches(&history, &scratch, graded->store, graded->task->name, member->id, error))
        return false;
    ContentReader reader = {read_content,
                            &(Snapshots){graded, member_within(member, out->pick.path)}};
    out->choice = choice_make(&out->arena, &terms, member->location, &history, &reader);
    out->closes = terms.closes;
    out->choices = terms.choices;
    out->results =
        (const Result **)arena_alloc(&out->arena, out->choice.candidates.count * sizeof(Result *));
    return true;
}

static bool enter(Grading *grading, size_t index, Error *error) {
    const Member *member = &grading->now.class.members.items[index];
    StudentWork *student = &grading->students[index];
    size_t most = grading->work->most_attempts;
    if (!choose_candidates(student, &grading->now, member, error))
        return false;
    for (size_t i = 0; i < student->choice.candidates.count && (!most || i < most); i++) {
        const Candidate *candidate = &student->choice.candidates.items[i];
        if (candidate->ruling) {
            Ruling ruling = ruling_of(&student->arena, candidate->verdict, "%s", candidate->ruling);
            keep_result(student, i,
                        result_without_runs(&student->arena, grading->plan->task, &ruling));
            continue;
        }
        const char *picked =
            student->pick.path ? arena_strdup(&grading->arena, student->pick.path) : NULL;
        *VEC_ADD(&grading->arena, &grading->hand_ins) =
            (HandIn){candidate->graded, member_within(member, picked)};
        *VEC_ADD(&grading->arena, &grading->slots) = (Slot){index, i};
        student->awaited++;
    }
    return true;
}

static bool is_chosen(const Grading *grading, size_t member) {
    return !grading->work->chosen || grading->work->chosen[member];
}

// Choosing may take a while, so nothing is written until it is over: others wait for the store.
static bool enter_all(Grading *grading, Error *error) {
    const GradedTask *graded = &grading->now;
    for (size_t i = 0; i < grading->student_count; i++)
        if (is_chosen(grading, i) && !enter(grading, i, error))
            return false;
    if (!grading->work->preview &&
        (!task_record_keep(grading->plan, graded->class.pass, error) ||
         !store_begin(graded->store, error) ||
         !policy_store(graded->store, graded->class.pass, &graded->policy, error)))
        return false;
    for (size_t i = 0; i < grading->student_count; i++)
        if (is_chosen(grading, i) && !grading->students[i].awaited && !conclude(grading, i, error))
            return false;
    return store_commit(graded->store, error);
}

bool class_grade(Plan *plan, const Class *class, const ClassWork *work, const ProgressSink *sink,
                 Error *error) {
    SCOPED(grading_dispose)
    Grading grading = {.plan = plan, .work = work, .student_count = class->members.count};
    Store *store = &plan->runner->stores[SCOPE_COURSE];
    Policy policy = course_policy(plan->task->course, plan->task->name);
    grading.students = arena_alloc(&grading.arena, class->members.count * sizeof(StudentWork));
    if (!graded_task_of(&grading.now, &grading.arena, store, plan->task, class, &policy, error) ||
        (work->preview &&
         !graded_task_of(&grading.before, &grading.arena, store, plan->task, class, NULL, error)) ||
        !enter_all(&grading, error))
        return false;
    Batch batch = {grading.hand_ins.items, grading.hand_ins.count, take, &grading};
    return !batch.count || work->executor(plan, &batch, sink, error);
}
