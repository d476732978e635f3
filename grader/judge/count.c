#include "judge/count.h"

#include <math.h>

// Less than this is within what any division of work costs.
static const double NOTABLE = 1.15;

static WorkShare share_of(Arena *arena, const json_t *json) {
    const char *where = json_get_text(json, "students_line");
    return (WorkShare){json_get_number(json, "work"), (int)json_get_integer(json, "rank"),
                       (int)json_get_integer(json, "thread"), json_get_bool(json, "on_gpu"),
                       where ? arena_strdup(arena, where) : NULL};
}

static void read_workers(Count *out, Arena *arena, const json_t *workers, size_t ranks) {
    double *totals = arena_alloc(arena, (ranks + 1) * sizeof *totals);
    WorkShare *busiest = arena_alloc(arena, (ranks + 1) * sizeof *busiest);
    size_t index;
    const json_t *worker;
    json_array_foreach (workers, index, worker) {
        WorkShare share = share_of(arena, worker);
        if (share.rank < 0 || (size_t)share.rank >= ranks)
            continue;
        totals[share.rank] += share.work;
        if (share.work > busiest[share.rank].work)
            busiest[share.rank] = share;
    }
    for (size_t rank = 0; rank < ranks; rank++) {
        out->by_other_threads += totals[rank] - busiest[rank].work;
        if (busiest[rank].work > out->busiest_thread.work)
            out->busiest_thread = busiest[rank];
        if (totals[rank] <= out->busiest_rank.work)
            continue;
        out->busiest_rank = busiest[rank];
        out->busiest_rank.work = totals[rank];
        out->busiest_rank.thread = WHOLE_RANK;
    }
}

static void read_advice(SpeedAdvices *out, Arena *arena, const json_t *list) {
    size_t index;
    const json_t *item;
    json_array_foreach (list, index, item) {
        const char *kind = json_get_text(item, "kind"), *text = json_get_text(item, "text");
        const char *where = share_of(arena, item).where;
        if (kind && text && where)
            *VEC_ADD(arena, out) =
                (SpeedAdvice){arena_strdup(arena, kind), where, arena_strdup(arena, text),
                              (int)json_get_integer(item, "weight")};
    }
}

Count count_read(Arena *arena, const Evidence *counted) {
    const json_t *json = json_object_get(counted->facts, "count");
    const json_t *gpu = json_object_get(json, "gpu");
    const char *problem = json ? json_get_text(json, "problem") : "the run left no count";
    if (problem)
        return (Count){.problem = arena_strdup(arena, problem)};
    Count count = {.work = json_get_number(json, "work"),
                   .chain = json_get_number(json, "chain"),
                   .sent = json_get_number(json, "sent"),
                   .reached_foot = json_get_bool(json, "reached_foot"),
                   .serial = share_of(arena, json_object_get(json, "serial")),
                   .gpu = {json_get_number(gpu, "work"), json_get_number(gpu, "useful"),
                           json_get_number(gpu, "copying")}};
    read_workers(&count, arena, json_object_get(json, "workers"),
                 json_array_size(json_object_get(counted->facts, "ranks")));
    read_advice(&count.advice, arena, json_object_get(json, "advice"));
    return count;
}

Count count_copy(Arena *arena, const Count *count) {
    Count copy = *count;
    const char **texts[] = {&copy.problem, &copy.busiest_rank.where, &copy.busiest_thread.where,
                            &copy.serial.where};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? arena_strdup(arena, *texts[i]) : NULL;
    copy.advice = advice_copy(arena, &count->advice);
    return copy;
}

static const char *who(Arena *arena, const Run *run, const WorkShare *share) {
    const char *rank = arena_format(arena, "rank %d", share->rank);
    const char *of_rank = run->ranks > 1 ? arena_format(arena, " of %s", rank) : "";
    if (run->gpus)
        return arena_format(arena, "%s%s", share->on_gpu ? "one GPU thread" : "the host", of_rank);
    if (share->thread == WHOLE_RANK || (run->ranks > 1 && run->threads == 1))
        return rank;
    return arena_format(arena, "thread %d%s", share->thread, of_rank);
}

const char *count_describe_place(Arena *arena, const WorkShare *share) {
    return share->where ? arena_format(arena, ", in the loop at %s", share->where) : "";
}

static double percent(double part, double whole) {
    return whole > 0 ? fmin(100, round(100 * part / whole)) : 100;
}

const char *count_describe_share(Arena *arena, const Run *run, const Count *count,
                                 const WorkShare *share) {
    return arena_format(arena, "%s does %g%% of the work%s", who(arena, run, share),
                        percent(share->work, count->work), count_describe_place(arena, share));
}

static const char *describe_gpu_limit(Arena *arena, const Run *run, const Count *count) {
    if (2 * count->serial.work < count->chain)
        return NULL;
    return arena_format(arena, "%g%% of the longest chain is work that %s does alone%s",
                        percent(count->serial.work, count->chain), who(arena, run, &count->serial),
                        count_describe_place(arena, &count->serial));
}

// The speed-up falls short of the number of workers by the product of three factors.
const char *count_describe_limit(Arena *arena, const Run *run, const Count *count,
                                 double serial_work) {
    const WorkShare *busiest = &count->busiest_thread;
    if (run->gpus)
        return describe_gpu_limit(arena, run, count);
    if (busiest->work <= 0)
        return NULL;
    double surplus = serial_work > 0 ? count->work / serial_work : 1;
    double imbalance = busiest->work * run->ranks * run->threads / count->work;
    double waiting = count->chain / busiest->work;
    double most = fmax(surplus, fmax(imbalance, waiting));
    if (most < NOTABLE)
        return NULL;
    if (imbalance >= most)
        return count_describe_share(arena, run, count, busiest);
    const char *workers = run->threads > 1 ? "threads" : "ranks";
    if (waiting >= most)
        return arena_format(
            arena, "the %s wait for one another: %g%% of the work is done in turn%s", workers,
            percent(count->chain, count->work), count_describe_place(arena, &count->serial));
    return arena_format(arena, "together the %s do %.1f times the work that is needed%s", workers,
                        surplus, count_describe_place(arena, busiest));
}
