#include "judge/result.h"

#include <math.h>

static RunResult run_result(const Run *run, const Ruling *ruling) {
    return (RunResult){.test = run->test,
                       .label = run->label,
                       .ranks = run->ranks,
                       .threads = run->threads,
                       .gpus = run->gpus,
                       .params = run->params,
                       .hidden = run->hidden,
                       .result_only = run->result_only,
                       .verdict = ruling->verdict,
                       .earned = points_rounded(ruling->share * run->points),
                       .max_score = points_rounded(run->points),
                       .share = ruling->share,
                       .extra = run->extra,
                       .message = ruling->message,
                       .warnings = ruling->warnings,
                       .seconds = ruling->seconds > 0 ? round(ruling->seconds * 1e3) / 1e3 : -1,
                       .by_rank = ruling->transcript,
                       .emulated = ruling->emulated,
                       .shared_gpu = ruling->shared_gpu,
                       .skipped_by_plan = ruling->skipped_by_plan,
                       .provenance = ruling->provenance,
                       .gpu_profile = ruling->gpu_profile,
                       .count = ruling->count};
}

Result result_of_runs(Arena *arena, const Task *task, const Ruling *rulings) {
    Result result = {.task = task->name, .max_score = points_rounded(task->max_score), .ran = true};
    for (size_t i = 0; i < task->runs.count; i++) {
        *VEC_ADD(arena, &result.runs) = run_result(&task->runs.items[i], &rulings[i]);
        result.earned += rulings[i].share * task->runs.items[i].points;
        result.emulated = result.emulated || rulings[i].emulated;
    }
    const RunResult *decisive = result_decisive_run(&result);
    result.verdict = decisive ? decisive->verdict : VERDICT_PASSED;
    result.message = decisive ? decisive->message : "";
    result.earned = points_rounded(result.earned);
    result.complete = !result_unjudged_run(&result);
    return result;
}

Result result_without_runs(Arena *arena, const Task *task, const Ruling *ruling) {
    Ruling *rulings = arena_alloc(arena, task->runs.count * sizeof *rulings);
    for (size_t i = 0; i < task->runs.count; i++) {
        rulings[i] = *ruling;
        rulings[i].message = "not run";
        rulings[i].skipped_by_plan = ruling->verdict == VERDICT_SKIPPED;
    }
    Result result = result_of_runs(arena, task, rulings);
    result.verdict = ruling->verdict;
    result.message = ruling->message;
    result.ran = false;
    return result;
}
