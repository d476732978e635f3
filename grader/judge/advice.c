// The advice of a counted run, seen beside the reference's.
#include "judge/count.h"

// Less than this says more about the input than about the program.
static const double LEAST_WORK = 1e5;
enum { LEAST_WEIGHT = 50 };
// Right answers differ by less than this factor for no reason worth telling.
static const double MUCH_WORK = 3;

static bool forbids_mpi_calls(const Run *run) {
    VEC_EACH (name, &run->forbid)
        if (string_starts_with(*name, "MPI_"))
            return true;
    return false;
}

// A task may be about making a collective by hand, and only a reference can show that its loads
// need not be repeated.
static bool lies_in_task(const SpeedAdvice *advice, const Run *run, const Count *reference) {
    bool is_handmade = string_equal(advice->kind, "handmade_collective");
    for (size_t i = 0; reference && i < reference->advice.count; i++) {
        const SpeedAdvice *other = &reference->advice.items[i];
        if (string_equal(other->kind, advice->kind) &&
            (is_handmade || advice->weight < 2 * other->weight))
            return true;
    }
    return is_handmade ? forbids_mpi_calls(run)
                       : !reference && string_equal(advice->kind, "repeated_loads");
}

static void advise_on_work(SpeedAdvices *out, Arena *arena, const Run *run, const Count *count,
                           const Count *reference) {
    const char *where = run->gpus ? count->serial.where : count->busiest_thread.where;
    if (!where || reference->work < LEAST_WORK || count->work < MUCH_WORK * reference->work)
        return;
    double factor = count->work / reference->work;
    *VEC_ADD(arena, out) = (SpeedAdvice){
        "extra_work", where,
        arena_format(
            arena,
            "Your code does %.1f times the work of the reference, much of it here. Look for "
            "a method that needs fewer steps, or for what is worked out more than once.",
            factor),
        (int)(1000 - 1000 / factor)};
}

SpeedAdvices count_own_advice(Arena *arena, const Run *run, const Count *count,
                              const Count *reference) {
    SpeedAdvices own = {0};
    VEC_EACH (advice, &count->advice)
        if (advice->weight >= LEAST_WEIGHT && !lies_in_task(advice, run, reference))
            *VEC_ADD(arena, &own) = *advice;
    if (reference)
        advise_on_work(&own, arena, run, count, reference);
    return own;
}
