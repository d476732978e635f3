// Plans the run that counts a program's work, and finds out whose main() it starts from.
#include "plan/plan_runs.h"

#include "base/fs.h"
#include "base/lexer.h"
#include "base/units.h"

enum { COUNTED_TIME_FACTOR = 3 };
#define LARGEST_SOURCE (16 * MIB)
#define COUNTING_MEMORY (16 * MIB) // for each rank

static bool has_main(const char *path) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(error_dispose) Error unread = {0};
    if (!path || !fs_read(&text, path, LARGEST_SOURCE, &unread))
        return false;
    Lexer lexer = lexer_start(&arena, buf_bytes(&text));
    for (Token token, before = {0}; lexer_next_in_code(&token, &lexer); before = token)
        if (token_is(&before, "main") && token_is(&token, "("))
            return true;
    return false;
}

MainPlace plan_find_main(const Task *task) {
    MainPlace place = MAIN_ELSEWHERE;
    VEC_EACH (file, &task->submit) {
        if (has_main(file->foot))
            return MAIN_IN_FOOT;
        if (file->foot && has_main(file->head))
            place = MAIN_IN_HEAD;
    }
    return place;
}

// Only its output matters: the plain run is the one that is held to the rules.
static const Run *without_rules(Arena *arena, const Run *run) {
    Run *plain = arena_copy(arena, run, sizeof *run);
    plain->require = plain->forbid = plain->sanitize = (Strings){0};
    plain->traffic = NULL;
    plain->require_kernel = plain->synchronous_sends = plain->warnings_fail = false;
    plain->mpi_errors_are_notes = true;
    plain->nodes = 0;
    plain->repeat = 1;
    return plain;
}

static bool is_widest(const Task *task, const Run *run) {
    VEC_EACH (other, &task->runs) {
        int more = other->ranks * other->threads - run->ranks * run->threads;
        if (string_equal(other->test, run->test) && (more > 0 || (!more && other > run)))
            return false;
    }
    return true;
}

// A course's own language need not know how.
static bool can_count_with(const Toolchain *toolchain) {
    VEC_EACH (library, &toolchain->preload)
        if (string_ends_with(*library, "/libpargrade-count.so"))
            return !toolchain->problem;
    return false;
}

static bool plan_counted(RunPlan *out, Plan *plan, Error *error) {
    Arena *arena = &plan->runner->arena;
    RunPlan *counted = arena_copy(arena, out, sizeof *out);
    counted->run = without_rules(arena, out->run);
    counted->audits.count = 0;
    counted->emulated = out->emulated || out->real_gpus;
    counted->shared_gpu = false;
    counted->real_gpus = 0;
    counted->limits.memory = out->run->limits.memory + (size_t)out->run->ranks * COUNTING_MEMORY;
    counted->limits.timeout = out->run->limits.timeout;
    plan_widen_limits(counted, plan->task);
    counted->limits.timeout *= COUNTED_TIME_FACTOR;
    // Threads that make many small choices take turns, and a mark must not be lost to that.
    if (run_has_counted_marks(out->run))
        counted->limits.timeout *= out->run->threads;
    if (!plan_counting_tools(counted, plan, error))
        return false;
    if (can_count_with(counted->tools->toolchain))
        out->counted = counted;
    out->is_widest = is_widest(plan->task, out->run);
    return true;
}

static bool plan_unit(RunPlan *out, Plan *plan, const char *secret, Error *error) {
    const RunPlan *model = run_has_counted_marks(out->run) ? out->counted : out;
    if (!model)
        return true;
    RunPlan *unit = arena_copy(&plan->runner->arena, model, sizeof *model);
    Run *run = arena_copy(&plan->runner->arena, model->run, sizeof *run);
    const Run *given = out->run->unit;
    run->ranks = run->threads = 1;
    run->gpus = given->gpus;
    run->args = given->args;
    run->input = given->input;
    run->files = given->files;
    run->generator = given->generator;
    unit->run = run;
    unit->real_gpus = model->real_gpus ? 1 : 0;
    out->unit = unit;
    return plan_data(unit, plan, secret, error);
}

bool plan_counting(RunPlan *out, Plan *plan, const char *secret, Error *error) {
    const Run *run = out->run;
    if (out->skipped)
        return true;
    bool can_count = !plan->task->is_hosted && !run->needs_real_gpu;
    bool is_wanted = !run->is_uncounted || run_has_counted_marks(run);
    return (!can_count || !is_wanted || plan_counted(out, plan, error)) &&
           (!run->unit || plan_unit(out, plan, secret, error));
}
