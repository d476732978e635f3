#include "plan/plan_runs.h"

#include "base/path.h"
#include "course/folder.h"
#include "judge/judge.h"
#include "source/fetch.h"
#include "store/records.h"

// The reference's folder also holds the wrong variants and the secret library.
static void keep_the_solution(Snapshot *snapshot, const Task *task) {
    size_t kept = 0;
    VEC_EACH (entry, &snapshot->entries) {
        bool other = path_is_under(entry->path, "wrong");
        VEC_EACH (file, &task->library)
            other = other ||
                    (string_equal(file->name, entry->path) && !folder_name_is_header(entry->path));
        if (!other)
            snapshot->entries.items[kept++] = *entry;
    }
    snapshot->entries.count = kept;
}

bool plan_splice_own(Spliced *out, Arena *arena, const Plan *plan, const char *path, Error *error) {
    const Runner *runner = plan->runner;
    FetchRequest request = {.location = path,
                            .objects = runner->stores[SCOPE_COURSE].objects,
                            .scratch = runner->scratch[SCOPE_CALL].path,
                            .prefer_work_tree = true};
    Fetch fetch = source_fetch(arena, &request);
    Snapshot snapshot;
    if (fetch.outcome != FETCH_OK)
        return fail(error, "%s: %s", path, fetch.message);
    if (!snapshot_open(&snapshot, arena, request.objects, &fetch.snapshot, error))
        return false;
    if (string_equal(path, plan->task->reference))
        keep_the_solution(&snapshot, plan->task);
    return splice_hand_in(out, arena, plan->task, &snapshot, NULL, error);
}

static bool plan_own(const Spliced **out, Plan *plan, const char *path, Error *error) {
    Arena *arena = &plan->runner->arena;
    Spliced *tree = arena_alloc(arena, sizeof *tree);
    *out = tree;
    return plan_splice_own(tree, arena, plan, path, error);
}

// The library sees the supplied headers, but only its own sources are compiled.
static bool plan_library(Plan *plan, Error *error) {
    Arena *arena = &plan->runner->arena;
    TaskFiles files = {0};
    Strings units = {0};
    VEC_EACH (file, &plan->task->supplied)
        *VEC_ADD(arena, &files) = *file;
    VEC_EACH (file, &plan->task->library) {
        *VEC_ADD(arena, &files) = *file;
        strings_add(arena, &units, file->name);
    }
    Spliced *tree = arena_alloc(arena, sizeof *tree);
    plan->library = tree;
    return tree_of_files(tree, arena, &files, &units, error);
}

static void look_for(Plan *plan, const Strings *names, bool even_if_probed) {
    VEC_EACH (name, names)
        if ((even_if_probed || !judge_sees_calls_of(*name)) &&
            !strings_contain(&plan->looked_for, *name))
            strings_add(&plan->runner->arena, &plan->looked_for, *name);
}

bool plan_make(Plan **out, Runner *runner, const Task *task, Error *error) {
    Arena *arena = &runner->arena;
    Plan *plan = *out = arena_alloc(arena, sizeof *plan);
    *plan = (Plan){.runner = runner,
                   .task = task,
                   .runs = arena_alloc(arena, task->runs.count * sizeof *plan->runs),
                   .yardsticks = arena_alloc(arena, task->runs.count * sizeof *plan->yardsticks),
                   .main_place = task->is_hosted ? MAIN_ELSEWHERE : plan_find_main(task)};
    const char *secret;
    if (!plan_check_names(plan, error) ||
        !records_secret(&secret, arena, &runner->stores[SCOPE_COURSE], task->name, error))
        return false;
    look_for(plan, &task->forbid, true);
    for (size_t i = 0; i < task->runs.count; i++) {
        RunPlan *run = &plan->runs[i];
        run->run = &task->runs.items[i];
        run->limits = run->run->limits;
        look_for(plan, &run->run->forbid, false);
        look_for(plan, &run->run->require, false);
        if (!plan_hardware(run, plan, error) || !plan_data(run, plan, secret, error) ||
            !plan_audits(run, plan, error) || !plan_counting(run, plan, secret, error))
            return false;
    }
    // The starter only serves to tell whose fault a failed build is, where no reference can.
    return (!task->library.count || plan_library(plan, error)) &&
           (!task->reference || plan_own(&plan->reference, plan, task->reference, error)) &&
           (task->reference || !task->starter ||
            plan_own(&plan->starter, plan, task->starter->path, error)) &&
           splice_nothing(&plan->no_answer, arena, task, error);
}
