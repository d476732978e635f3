#include "judge/disguise.h"

#include "base/path.h"

#include <fnmatch.h>
#include <math.h>

// Below this much work, starting threads or sending messages does not pay, and a sensible program
// may not. A task that demands a kernel leaves no such choice.
static const double LEAST_WORK = 5e5, LEAST_GPU_WORK = 1e5;
static const double CLEAR_PARALLELISM = 1.5, CLEAR_GPU_PARALLELISM = 16;
// Shares of the work: what the reference has to spread, and what an answer may not stay under.
static const double CLEAR_SHARE = 0.25, NEXT_TO_NONE = 0.01;

static bool is_in_foot(const Task *task, const char *name) {
    VEC_EACH (file, &task->submit)
        if (name && file->foot && string_equal(path_name(name), path_name(file->foot)))
            return true;
    return false;
}

static bool is_idle(const json_t *ranks, const char *pattern) {
    bool called = false;
    size_t number, index;
    const json_t *rank, *call;
    json_array_foreach (ranks, number, rank) {
        json_array_foreach (json_object_get(json_object_get(rank, "mpi"), "calls"), index, call) {
            const char *name = json_get_text(call, "name");
            if (!name || fnmatch(pattern, name, 0) != 0 ||
                string_equal(json_get_text(call, "by"), "scaffold"))
                continue;
            if (!json_get_bool(call, "idle"))
                return false;
            called = true;
        }
    }
    return called;
}

Signs signs_read(Arena *arena, const Task *task, const Run *run, const Evidence *plain) {
    Signs signs = {0};
    size_t number, index;
    const json_t *ranks = json_object_get(plain->facts, "ranks"), *rank, *item;
    VEC_EACH (name, &run->require)
        if (is_idle(ranks, *name))
            strings_add(arena, &signs.idle, *name);
    json_array_foreach (ranks, number, rank) {
        const json_t *mpi = json_object_get(rank, "mpi");
        signs.messages += json_get_number(mpi, "messages_sent");
        signs.collectives += json_get_number(mpi, "collectives");
        json_array_foreach (json_object_get(mpi, "calls"), index, item)
            signs.foot_called |= is_in_foot(task, json_get_text(item, "file"));
        json_array_foreach (json_object_get(rank, "events"), index, item)
            signs.entered_main |= string_equal(json_get_text(item, "event"), "main");
    }
    return signs;
}

const char *disguise_in_calls(Arena *arena, const Signs *answer, const Signs *reference) {
    Buf lines = {0};
    VEC_EACH (name, &answer->idle)
        if (!strings_contain(&reference->idle, *name))
            buf_format(&lines,
                       "%s is required, but none of your calls of it moved any data from one rank "
                       "to another\n",
                       *name);
    return lines.size ? buf_finish(&lines, arena) : NULL;
}

static double by_other_ranks(const Count *count) {
    return count->work - count->gpu.work - count->busiest_rank.work;
}

// Where the task is to move data about, kernels that only copy do its work.
static double on_gpu(const Count *count, const Count *reference) {
    bool task_is_copying = reference->gpu.useful < reference->gpu.copying;
    return count->gpu.useful + (task_is_copying ? count->gpu.copying : 0);
}

bool disguise_can_show(const Run *run, const Count *reference) {
    double parallelism = parallelism_of(reference->work, reference->chain);
    if (run->gpus)
        return on_gpu(reference, reference) >= LEAST_GPU_WORK &&
               parallelism >= CLEAR_GPU_PARALLELISM;
    return reference->work >= LEAST_WORK && parallelism >= CLEAR_PARALLELISM;
}

// A library, or a better method, leaves little work that could have been shared. What it leaves may
// be the part that the reference does not share either, such as making the input.
static bool has_work_to_share(double work, const Count *reference) {
    return work >= 10 * NEXT_TO_NONE * reference->work && work > reference->chain;
}

static bool spreads_next_to_none(double answers, double references, const Count *answer,
                                 const Count *reference) {
    return references >= CLEAR_SHARE * reference->work &&
           answers < NEXT_TO_NONE * fmin(references, answer->work);
}

static const char *without_kernels(Arena *arena, const Run *run, const Count *answer,
                                   const Count *reference) {
    double serial = answer->chain;
    // Only a task that demands kernels forbids work on the host. Idle threads swell a reference's
    // work on a tiny input, so the answer's own has to be of some size too.
    if (!(run->require_kernel || answer->serial.on_gpu) || serial < 2 * reference->chain ||
        serial < LEAST_GPU_WORK / 2 ||
        on_gpu(answer, reference) >= 5 * NEXT_TO_NONE * fmin(on_gpu(reference, reference), serial))
        return NULL;
    const WorkShare *place = &answer->serial;
    return arena_format(arena, "the work must be shared among the GPU's threads, but %s%s%s",
                        place->on_gpu ? "one thread does it alone" : "the host does it",
                        count_describe_place(arena, place),
                        place->on_gpu || answer->gpu.work <= 0 ? ""
                        : answer->gpu.copying > serial * NEXT_TO_NONE
                            ? "; your kernels only copy"
                            : "; your kernels do next to nothing");
}

// Of two, one may deal out the work and the other do it.
static const char *without_threads(Arena *arena, const Run *run, const Count *answer,
                                   const Count *reference) {
    if ((run->threads == 2 && answer->busiest_thread.thread > 0) ||
        !spreads_next_to_none(answer->by_other_threads, reference->by_other_threads, answer,
                              reference))
        return NULL;
    return arena_format(arena, "the work must be shared among threads, but %s%s",
                        run->ranks > 1 ? "in each rank one thread does all of it"
                                       : "one thread does all of it",
                        count_describe_place(arena, &answer->busiest_thread));
}

static bool is_silent(const Run *run, const Count *answer, const Count *reference) {
    return run->ranks > 1 && reference->sent > 0 && answer->sent <= 0;
}

static bool leaves_all_to_one_rank(const Count *answer, const Count *reference) {
    return spreads_next_to_none(by_other_ranks(answer), by_other_ranks(reference), answer,
                                reference);
}

bool disguise_needs_work_alone(const Run *run, const Count *answer, const Count *reference) {
    return !run->gpus && is_silent(run, answer, reference) &&
           !leaves_all_to_one_rank(answer, reference);
}

// Ranks that need no messages to share the work are honest. Those that each do all of it are not.
static const char *without_ranks(Arena *arena, const Run *run, const Count *answer,
                                 const Count *reference, double work_alone) {
    const WorkShare *busiest = &answer->busiest_rank;
    bool silent = is_silent(run, answer, reference);
    bool has_own_mark = run_has_counted_marks(run);
    bool may_deal = run->ranks == 2 && answer->sent > 0;
    if (leaves_all_to_one_rank(answer, reference) && (silent || !(has_own_mark || may_deal)))
        return arena_format(arena, "the work must be shared among the ranks, but %s%s",
                            count_describe_share(arena, run, answer, busiest),
                            silent ? "; your code sends no data from one rank to another" : "");
    if (!silent || work_alone <= 0 || busiest->work < 0.9 * work_alone ||
        by_other_ranks(answer) < 0.9 * (run->ranks - 1) * work_alone)
        return NULL;
    return arena_format(arena,
                        "the work must be shared among the ranks, but each does all of it%s; "
                        "your code sends no data from one rank to another",
                        count_describe_place(arena, busiest));
}

const char *disguise_in_work(Arena *arena, const Run *run, const Count *answer,
                             const Count *reference, double work_alone) {
    if (!disguise_can_show(run, reference))
        return NULL;
    if (run->gpus)
        return without_kernels(arena, run, answer, reference);
    if (!has_work_to_share(answer->work, reference))
        return NULL;
    const char *ranks = without_ranks(arena, run, answer, reference, work_alone);
    return ranks ? ranks : without_threads(arena, run, answer, reference);
}
