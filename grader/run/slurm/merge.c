#include "slurm/shapes.h"

#include "judge/result.h"

Ruling ruling_of_run(const RunResult *run) {
    return (Ruling){.verdict = run->verdict,
                    .message = run->message,
                    .share = run->verdict == VERDICT_PASSED ? 1 : run->share,
                    .warnings = run->warnings,
                    .transcript = run->by_rank,
                    .provenance = run->provenance,
                    .count = run->count,
                    .gpu_profile = run->gpu_profile,
                    .seconds = run->seconds,
                    .emulated = run->emulated,
                    .shared_gpu = run->shared_gpu,
                    .skipped_by_plan = run->skipped_by_plan};
}

static RunResult run_from(const Result *part, size_t index) {
    RunResult run = part->runs.items[index];
    if (!part->ran) {
        run.message = part->message;
        run.skipped_by_plan = false;
    }
    return run;
}

Result shapes_merge_results(Arena *arena, const Task *task, const Shapes *shapes,
                            const Result *parts) {
    if (shapes->count == 1)
        return parts[0];
    size_t *shape_of = arena_alloc(arena, task->runs.count * sizeof *shape_of);
    Ruling *rulings = arena_alloc(arena, task->runs.count * sizeof *rulings);
    for (size_t i = 0; i < shapes->count; i++)
        VEC_EACH (run, &shapes->items[i].runs)
            shape_of[*run] = i;
    RunResults runs = {0};
    const Result *first = NULL;
    for (size_t i = 0; i < task->runs.count; i++) {
        const Result *part = &parts[shape_of[i]];
        RunResult run = *VEC_ADD(arena, &runs) = run_from(part, i);
        rulings[i] = ruling_of_run(&run);
        if (!first && (run.verdict != VERDICT_SKIPPED || !part->ran))
            first = part;
    }
    // The first build stands for the hand-in: if it failed, that is the result.
    if (first && !first->ran)
        return *first;
    Result whole = result_of_runs(arena, task, rulings);
    whole.runs = runs;
    whole.remark = first ? first->remark : NULL;
    return whole;
}
