#include "class/class.h"

#include "class/choice.h"
#include "grades/price.h"
#include "grades/standing.h"
#include "grades/stored_policy.h"
#include "judge/result.h"
#include "plan/task_record.h"
#include "store/results.h"

// One student, from choosing their attempts until the last of those is back.
typedef struct {
    Choice choice;
    Pick pick;
    int64_t closes, choices; // of the terms that the choice was made under
    json_t **results;        // by attempt; NULL for one that is not graded
    size_t awaited;
} Candidate;

typedef struct {
    size_t member, attempt;
} Slot;

typedef struct {
    Arena arena;
    Plan *plan;
    Store *store;
    const Class *class;
    const ClassWork *work;
    Policy policy;
    Candidate *candidates; // by member
    VEC(Submission) submissions;
    VEC(Slot) slots; // whose each submission is
} Grading;

static void candidate_dispose(Candidate *candidate) {
    for (size_t i = 0; candidate->results && i < candidate->choice.attempts.count; i++)
        json_dispose(&candidate->results[i]);
    candidate->results = NULL;
}

static void grading_dispose(Grading *grading) {
    for (size_t i = 0; i < grading->class->members.count; i++)
        candidate_dispose(&grading->candidates[i]);
    arena_dispose(&grading->arena);
}

static bool load_terms(Terms *out, Arena *arena, const Grading *grading, size_t member,
                       Error *error) {
    const Task *task = grading->plan->task;
    *out = (Terms){arena,
                   grading->store,
                   task->course,
                   task->name,
                   grading->class->members.items[member].id,
                   .policy = grading->policy};
    return terms_complete(out, error);
}

static Entry entry_for(const Attempt *attempt, const json_t *result, double max_score) {
    Entry entry = {attempt->dating, max_score, true, false, attempt->fix};
    if (!result)
        return entry;
    entry.open = !result_is_complete(result);
    entry.absent = result_verdict(result) == VERDICT_MISSING && !json_get_bool(result, "ambiguous");
    entry.points = json_get_number(result, "earned");
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        if (!verdict_is_final(result_verdict(run)))
            entry.points += json_get_number(run, "max_score");
    return entry;
}

static json_t *result_to_come(const Task *task) {
    SCOPED(arena_dispose) Arena arena = {0};
    Ruling ruling = ruling_of(&arena, VERDICT_INTERNAL_ERROR,
                              "earlier attempts, which could be better, are still to be graded");
    json_t *result = result_without_runs(task, &ruling);
    json_put_bool(result, "attempts_pending", true);
    return result;
}

static bool choose_result(json_t **out, const Grading *grading, const Candidate *candidate,
                          const Terms *terms, Error *error) {
    const Task *task = grading->plan->task;
    const Attempt *attempts = candidate->choice.attempts.items;
    Entries entries = {.closes = candidate->closes, .choices = candidate->choices};
    Pricing pricing;
    for (size_t i = 0; i < candidate->choice.attempts.count; i++)
        *VEC_ADD(terms->arena, &entries.entries) =
            entry_for(&attempts[i], candidate->results[i], task->max_score);
    if (!pricing_start(&pricing, terms, task->max_score, &entries, error))
        return false;
    entries.chosen = price_choose(&pricing, &entries);
    json_t *graded = candidate->results[entries.chosen];
    *out = graded ? json_deep_copy(graded) : result_to_come(task);
    choice_describe(*out, &candidate->choice, &attempts[entries.chosen]);
    if (candidate->pick.path)
        json_put_text(*out, "picked", candidate->pick.path);
    if (grading->plan->runner->options.unsandboxed)
        json_put_bool(*out, "unsandboxed", true);
    if (terms->policy.best_attempt)
        json_put_integer(*out, "attempts", (int64_t)entries.entries.count);
    entries_put(*out, &entries);
    return true;
}

static bool show_change(const Grading *grading, size_t member, json_t *result, const Terms *terms,
                        Error *error) {
    SCOPED(json_dispose) json_t *before = NULL;
    if (!class_result(&before, grading->store, grading->plan->task, grading->class,
                      &grading->class->members.items[member], error) ||
        !standing_apply(result, terms, error))
        return false;
    grading->work->preview->compare(member, before, result, grading->work->preview->context);
    return true;
}

static bool conclude(Grading *grading, size_t member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(json_dispose) json_t *result = NULL;
    Candidate *candidate = &grading->candidates[member];
    Terms terms;
    if (!load_terms(&terms, &arena, grading, member, error) ||
        !choose_result(&result, grading, candidate, &terms, error))
        return false;
    candidate_dispose(candidate);
    if (grading->work->preview)
        return show_change(grading, member, result, &terms, error);
    Basis basis = {grading->class->pass, candidate->pick.number, candidate->choice.last_fetch};
    return store_begin(grading->store, error) &&
           records_put_result(grading->store, terms.task, terms.student, basis, result, error);
}

static bool take(size_t index, json_t *result, void *context, Error *error) {
    Grading *grading = context;
    Slot slot = grading->slots.items[index];
    Candidate *candidate = &grading->candidates[slot.member];
    candidate->results[slot.attempt] = json_incref(result);
    return --candidate->awaited || conclude(grading, slot.member, error);
}

static bool enter(Grading *grading, size_t member, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    const Task *task = grading->plan->task;
    Candidate *candidate = &grading->candidates[member];
    Terms terms;
    if (!load_terms(&terms, &scratch, grading, member, error) ||
        !records_pick(&candidate->pick, &grading->arena, grading->store, task->name, terms.student,
                      error) ||
        !choice_make(&candidate->choice, &grading->arena, &terms, task,
                     &grading->class->members.items[member], candidate->pick.path, error))
        return false;
    size_t count = candidate->choice.attempts.count, most = grading->work->most_attempts;
    candidate->closes = terms.closes;
    candidate->choices = terms.choices;
    candidate->results = arena_alloc(&grading->arena, count * sizeof(json_t *));
    for (size_t i = 0; i < count && (!most || i < most); i++) {
        const Attempt *attempt = &candidate->choice.attempts.items[i];
        if (attempt->ruling.message) {
            candidate->results[i] = result_without_runs(task, &attempt->ruling);
            continue;
        }
        *VEC_ADD(&grading->arena, &grading->submissions) = attempt->submission;
        *VEC_ADD(&grading->arena, &grading->slots) = (Slot){member, i};
        candidate->awaited++;
    }
    return true;
}

static bool is_chosen(const Grading *grading, size_t member) {
    return !grading->work->chosen || grading->work->chosen[member];
}

// Choosing may take a while, so nothing is written until it is over: others wait for the store.
static bool enter_all(Grading *grading, Error *error) {
    size_t count = grading->class->members.count;
    for (size_t i = 0; i < count; i++)
        if (is_chosen(grading, i) && !enter(grading, i, error))
            return false;
    if (!grading->work->preview &&
        (!task_record_keep(grading->plan, grading->class->pass, error) ||
         !store_begin(grading->store, error) ||
         !policy_store(grading->store, grading->class->pass, &grading->policy, error)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (is_chosen(grading, i) && !grading->candidates[i].awaited &&
            !conclude(grading, i, error))
            return false;
    return store_commit(grading->store, error);
}

bool class_grade(Plan *plan, const Class *class, const ClassWork *work, const ProgressSink *sink,
                 Error *error) {
    SCOPED(grading_dispose)
    Grading grading = {.plan = plan,
                       .store = &plan->runner->stores[SCOPE_COURSE],
                       .class = class,
                       .work = work,
                       .policy = course_policy(plan->task->course, plan->task->name)};
    grading.candidates = arena_alloc(&grading.arena, class->members.count * sizeof(Candidate));
    if (!enter_all(&grading, error))
        return false;
    Batch batch = {grading.submissions.items, grading.submissions.count, take, &grading};
    Executor *executor = work->executor ? work->executor : executor_local;
    return !batch.count || executor(plan, &batch, sink, error);
}
