// Which kinds need another worker, and which workers must make way for them.
#include "slurm/cluster_state.h"

#include "base/clock.h"

#include <math.h>

static size_t count_workers(const Cluster *cluster, const Kind *kind, bool only_ready) {
    size_t count = 0;
    VEC_EACH (worker, &cluster->workers)
        count += (*worker)->kind == kind && worker_takes_portions(*worker) &&
                 (!only_ready || worker_is_ready(*worker));
    return count;
}

// Workers for timing stand in for those that are not there, so that a single card can serve a task.
static bool can_stand_in(const Kind *kind, const Kind *other) {
    const Shape *has = &kind->shape, *needs = &other->shape;
    return has->timed && !needs->timed && has->nodes == needs->nodes && has->gpus == needs->gpus &&
           has->cores >= needs->cores && has->memory >= needs->memory;
}

bool demand_may_use(const Cluster *cluster, const Kind *kind, const StayingWorker *worker) {
    return worker_takes_portions(worker) && worker_is_ready(worker) &&
           (worker->kind == kind ||
            (can_stand_in(worker->kind, kind) && !count_workers(cluster, kind, true)));
}

static const Portion *first_waiting(const Cluster *cluster, const Kind *kind) {
    VEC_EACH (portion, &cluster->portions)
        if ((*portion)->kind == kind && portion_waits_for_worker(*portion))
            return *portion;
    return NULL;
}

// Whether more portions wait than the workers that are on their way will take at once.
static bool is_short_handed(const Cluster *cluster, const Kind *kind) {
    size_t waiting = 0, cores = (size_t)(cluster->settings->cores ?: kind->shape.cores);
    size_t coming = count_workers(cluster, kind, false) - count_workers(cluster, kind, true);
    VEC_EACH (portion, &cluster->portions)
        waiting += (*portion)->kind == kind && portion_waits_for_worker(*portion);
    return waiting > coming * cores * PORTIONS_PER_CORE && clock_seconds() >= kind->not_before;
}

static bool is_needier(const Cluster *cluster, const Portion *one, const Portion *other) {
    bool has_none = !count_workers(cluster, one->kind, false);
    return has_none == !count_workers(cluster, other->kind, false) ? one->rank < other->rank
                                                                   : has_none;
}

const Portion *demand_first(const Cluster *cluster) {
    const Portion *found = NULL;
    VEC_EACH (kind, &cluster->kinds) {
        const Portion *first = first_waiting(cluster, *kind);
        if (first && is_short_handed(cluster, *kind) &&
            (!found || is_needier(cluster, first, found)))
            found = first;
    }
    return found;
}

static bool is_starved(const Cluster *cluster, const Kind *kind) {
    VEC_EACH (worker, &cluster->workers)
        if (demand_may_use(cluster, kind, *worker))
            return false;
    return true;
}

static bool is_in_the_way(const StayingWorker *worker, const Kind *kind, Shortage shortage) {
    const char *theirs = worker->kind->shape.partition, *ours = kind->shape.partition;
    bool is_rival = theirs == ours || string_equal(theirs, ours);
    return worker->kind != kind &&
           (shortage == SHORT_OF_JOBS ||
            (is_rival && (shortage == SHORT_OF_NODES || !worker->pulse.heard_at)));
}

// The last of its kind stays while it has work that goes before the portion and that would be left.
static bool can_be_spared(const Cluster *cluster, const StayingWorker *worker,
                          const Portion *portion) {
    return count_workers(cluster, worker->kind, false) > 1 ||
           can_stand_in(portion->kind, worker->kind) ||
           !kind_has_portions(cluster, worker->kind, portion->rank);
}

void demand_make_way(Cluster *cluster, const Kind *kind, Shortage shortage) {
    const Portion *portion = first_waiting(cluster, kind);
    StayingWorker *chosen = NULL;
    bool is_ahead = true;
    if (!portion || !is_starved(cluster, kind))
        return;
    VEC_EACH (worker, &cluster->workers) {
        if (!worker_takes_portions(*worker))
            return;
        // Those that were hired later are behind it in Slurm's queue.
        is_ahead = is_ahead && (*worker)->kind != kind;
        if ((is_ahead || (*worker)->pulse.heard_at) && is_in_the_way(*worker, kind, shortage) &&
            can_be_spared(cluster, *worker, portion) &&
            (!chosen || worker_count_portions(cluster, *worker, INFINITY) <
                            worker_count_portions(cluster, chosen, INFINITY)))
            chosen = *worker;
    }
    if (chosen)
        chosen->is_closing = true;
}

bool demand_has_room(Cluster *cluster, const Kind *kind) {
    if (cluster->workers.count < (size_t)cluster->settings->workers)
        return true;
    if (!count_workers(cluster, kind, false))
        demand_make_way(cluster, kind, SHORT_OF_JOBS);
    return false;
}
