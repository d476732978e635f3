#include "model/result.h"

#include <math.h>

double points_rounded(double points) {
    return round(points * 1e6) / 1e6 + 0.0;
}

const RunResult *result_decisive_run(const Result *result) {
    VEC_EACH (run, &result->runs)
        if (run_is_failure(run) || !verdict_is_final(run->verdict))
            return run;
    return NULL;
}

const RunResult *result_unpassed_run(const Result *result) {
    VEC_EACH (run, &result->runs)
        if (run->verdict != VERDICT_PASSED)
            return run;
    return NULL;
}

const RunResult *result_unjudged_run(const Result *result) {
    VEC_EACH (run, &result->runs)
        if (!verdict_is_final(run->verdict))
            return run;
    return NULL;
}

const char *result_why_unjudged(const Result *result) {
    const RunResult *unjudged = result_unjudged_run(result);
    return result->ran && unjudged ? unjudged->message : result->message;
}

RunResult result_as_run(const Result *result) {
    return (RunResult){.test = "",
                       .label = "",
                       .verdict = result->verdict,
                       .message = result->message,
                       .seconds = -1,
                       .emulated = result->emulated};
}

bool result_has_failure(const Result *result) {
    VEC_EACH (run, &result->runs)
        if (run_is_failure(run))
            return true;
    return !result->ran && verdict_is_final(result->verdict);
}

static bool has_advice(const SpeedAdvices *list, const SpeedAdvice *advice) {
    VEC_EACH (other, list)
        if (string_equal(other->kind, advice->kind) && string_equal(other->where, advice->where))
            return true;
    return false;
}

SpeedAdvices result_advice(Arena *arena, const Result *result) {
    enum { MOST_ADVICE = 3 };
    SpeedAdvices chosen = {0};
    while (chosen.count < MOST_ADVICE) {
        const SpeedAdvice *best = NULL;
        VEC_EACH (run, &result->runs)
            VEC_EACH (advice, &run->count.advice)
                if ((!best || advice->weight > best->weight) && !has_advice(&chosen, advice))
                    best = advice;
        if (!best)
            break;
        *VEC_ADD(arena, &chosen) = *best;
    }
    return chosen;
}

RankOutputs rank_outputs_copy(Arena *arena, const RankOutputs *outputs) {
    RankOutputs copy = {0};
    VEC_EACH (rank, outputs)
        *VEC_ADD(arena, &copy) =
            (RankOutput){rank->exit, rank->signal, arena_strdup(arena, rank->output),
                         arena_strdup(arena, rank->errors)};
    return copy;
}

static RunResult run_copy(Arena *arena, const RunResult *run) {
    RunResult copy = *run;
    copy.test = arena_strdup(arena, run->test);
    copy.label = arena_strdup(arena, run->label);
    copy.message = arena_strdup(arena, run->message);
    copy.by_rank = rank_outputs_copy(arena, &run->by_rank);
    copy.count = run_count_copy(arena, &run->count);
    copy.gpu_profile = gpu_profile_copy(arena, &run->gpu_profile);
    copy.warnings = (Strings){0};
    strings_add_all(arena, &copy.warnings, &run->warnings);
    copy.params = (Params){0};
    VEC_EACH (param, &run->params)
        *VEC_ADD(arena, &copy.params) =
            (Param){arena_strdup(arena, param->name), arena_strdup(arena, param->value)};
    return copy;
}

Result result_copy(Arena *arena, const Result *result) {
    Result copy = *result;
    copy.task = arena_strdup(arena, result->task);
    copy.message = arena_strdup(arena, result->message);
    copy.remark = result->remark ? arena_strdup(arena, result->remark) : NULL;
    copy.runs = (RunResults){0};
    VEC_EACH (run, &result->runs)
        *VEC_ADD(arena, &copy.runs) = run_copy(arena, run);
    return copy;
}
