#include "slurm/cluster_state.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "slurm/frozen_task.h"

#include <math.h>
#include <stdlib.h>

// Of an allocation's time, so many seconds may go by before its worker is ready.
enum { TIME_TO_START = 30 };
// In seconds: an idle worker leaves so long before its limit; trouble that is over is shown so
// long.
enum { TIME_TO_END = 10, TROUBLE_IS_SHOWN = 600 };

// No task's name begins with a dot.
static const char *folder_of(Arena *arena, const Course *course) {
    return path_join(arena, store_folder_of(arena, course->root), "slurm/.serve");
}

bool cluster_check_tools(Error *error) {
    return tools_are_installed(error);
}

Cluster *cluster_new(Runner *runner) {
    Cluster *cluster = xalloc(sizeof *cluster);
    cluster->runner = runner;
    cluster->store = &runner->stores[SCOPE_COURSE];
    cluster->settings = &runner->course->slurm;
    cluster->folder = folder_of(&cluster->arena, runner->course);
    pool_init(&cluster->calls);
    return cluster;
}

void cluster_free(Cluster *cluster) {
    if (!cluster)
        return;
    pool_dispose(&cluster->calls);
    VEC_EACH (worker, &cluster->workers)
        worker_free(*worker);
    VEC_EACH (kind, &cluster->kinds)
        free((*kind)->trouble.text);
    free(cluster->silence.text);
    arena_dispose(&cluster->arena);
    free(cluster);
}

Kind *cluster_kind_for(Cluster *cluster, const Shape *shape, const Digest *program) {
    VEC_EACH (kind, &cluster->kinds)
        if (shapes_are_alike(&(*kind)->shape, shape))
            return *kind;
    Kind *kind = arena_alloc(&cluster->arena, sizeof *kind);
    *kind = (Kind){.shape = *shape, .program = *program};
    kind->shape.obstacle = shape->obstacle ? arena_strdup(&cluster->arena, shape->obstacle) : NULL;
    *VEC_ADD(&cluster->arena, &cluster->kinds) = kind;
    return kind;
}

bool kind_has_portions(const Cluster *cluster, const Kind *kind, double up_to_rank) {
    VEC_EACH (portion, &cluster->portions)
        if ((*portion)->kind == kind && !(*portion)->is_done && (*portion)->rank <= up_to_rank)
            return true;
    return false;
}

const char *cluster_prefix_for(Arena *arena, const Cluster *cluster, const Kind *kind) {
    Hasher hasher = hasher_start();
    Strings options = {0};
    shape_add_options(&options, arena, &kind->shape, cluster->settings);
    hasher_add_strings(&hasher, &options);
    hasher_add_number(&hasher, (int64_t)cluster->settings->memory);
    hasher_add_number(&hasher, kind->shape.timed);
    hasher_add_text(&hasher, kind->program.hex);
    frozen_task_hash_course(&hasher, cluster->runner);
    return arena_format(arena, WORKER_PREFIX "%.12s-", hasher_finish(&hasher).hex);
}

bool cluster_add_task(Cluster *cluster, const Plan *plan, Error *error) {
    Arena *arena = &cluster->arena;
    Digest frozen;
    Order order;
    if (!frozen_task_digest(&frozen, plan, error) ||
        !frozen_task_make(frozen_task_folder(arena, cluster->folder, frozen.hex), plan, &frozen,
                          error) ||
        !order_start(&order, arena, plan, &frozen, error))
        return false;
    *VEC_ADD(arena, &cluster->tasks) = order;
    Shapes shapes = shapes_of(arena, plan);
    VEC_EACH (shape, &shapes)
        shape_widen(&cluster_kind_for(cluster, shape, &order.program)->shape, shape);
    return true;
}

void cluster_note(const Cluster *cluster, Trouble *trouble, const char *text) {
    if (text && !string_equal(text, trouble->text))
        notify(cluster->runner->options.notices, "%s", text);
    free(trouble->text);
    *trouble = (Trouble){text ? xformat("%s", text) : NULL, clock_seconds()};
}

void cluster_describe_trouble(Buf *out, const Cluster *cluster) {
    if (cluster->silence.text)
        buf_format(out, "%s\n", cluster->silence.text);
    VEC_EACH (kind, &cluster->kinds) {
        const Trouble *trouble = &(*kind)->trouble;
        if (trouble->text && clock_seconds() < trouble->noted_at + TROUBLE_IS_SHOWN)
            buf_format(out, "%s\n", trouble->text);
    }
}

static int by_rank(const void *left, const void *right) {
    double one = (*(Portion *const *)left)->rank, other = (*(Portion *const *)right)->rank;
    return (one > other) - (one < other);
}

// Of portions with the same unit, one is handed out, unless a later one goes before it.
static void rank_portions(Cluster *cluster) {
    SCOPED(map_dispose) Map units = {0};
    portions_sweep(cluster);
    VEC_EACH (portion, &cluster->portions)
        (*portion)->rank = (*portion)->sent->sender.rank((*portion)->sent->sender.context, 0);
    if (cluster->portions.count)
        qsort((void *)cluster->portions.items, cluster->portions.count, sizeof(Portion *), by_rank);
    VEC_EACH (portion, &cluster->portions) {
        (*portion)->follows_twin = map_get(&units, portion_unit(*portion)->key.hex);
        map_put(&units, portion_unit(*portion)->key.hex, 1);
    }
}

// If all its jobs could take more than half of an allocation, that half must do.
static bool has_time_for(const StayingWorker *worker, const Portion *portion) {
    return worker->ends_at - clock_seconds() >=
           fmax(portion->longest_job, fmin(portion->all_jobs, worker->limit / 2));
}

static void fail_for_time(Cluster *cluster, Portion *portion, const StayingWorker *worker) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *text = arena_format(
        &arena,
        "a worker has %s, but a build or run of %s may take %s; raise \"time\" under \"slurm\" in "
        "course.yaml to %d s more than that",
        format_duration(&arena, worker->limit), portion->order.task,
        format_duration(&arena, portion->longest_job), TIME_TO_START);
    cluster_note(cluster, &portion->kind->trouble, text);
    portion_fail(portion, VERDICT_INTERNAL_ERROR, text);
}

static void close_for_time(Cluster *cluster, StayingWorker *worker) {
    worker->is_closing = true;
    if (worker->has_worked)
        return;
    hiring_back_off(cluster, worker->kind);
    cluster_note(cluster, &worker->kind->trouble,
                 "a worker had too little time left for its first hand-in; raise \"time\" under "
                 "\"slurm\" in course.yaml");
}

// Portions of a worse rank take no room from it: the worker's own queue puts them behind.
static StayingWorker *choose_worker(Cluster *cluster, Portion *portion) {
    StayingWorker *chosen = NULL;
    double least = PORTIONS_PER_CORE;
    VEC_EACH (each, &cluster->workers) {
        StayingWorker *worker = *each;
        if (!demand_may_use(cluster, portion->kind, worker))
            continue;
        if (portion->longest_job + TIME_TO_START > worker->limit) {
            fail_for_time(cluster, portion, worker);
            return NULL;
        }
        if (!has_time_for(worker, portion))
            close_for_time(cluster, worker);
        double load = (double)worker_count_portions(cluster, worker, portion->rank) / worker->cores;
        if (!worker->is_closing && load < least) {
            least = load;
            chosen = worker;
        }
    }
    return chosen;
}

static bool hand_out(Cluster *cluster, Error *error) {
    VEC_EACH (kind, &cluster->kinds) {
        VEC_EACH (portion, &cluster->portions) {
            if ((*portion)->kind != *kind || !portion_waits_for_worker(*portion))
                continue;
            StayingWorker *worker = choose_worker(cluster, *portion);
            if (!worker && !(*portion)->is_done)
                break;
            if (worker && !portion_hand_to(*portion, worker, error))
                return false;
        }
    }
    return true;
}

// One that has not started yet is idle once nothing waits for it.
static void retire_if_idle(Cluster *cluster, StayingWorker *worker) {
    if (worker->retired_at || worker == cluster->hired)
        return;
    bool is_busy = worker_count_portions(cluster, worker, INFINITY);
    if (is_busy || (!worker_is_ready(worker) && kind_has_portions(cluster, worker->kind, INFINITY)))
        worker->idle_since = clock_seconds();
    if (worker->limit && clock_seconds() > worker->ends_at - TIME_TO_END)
        worker->is_closing = true;
    if (!is_busy &&
        (worker->is_closing || clock_seconds() > worker->idle_since + cluster->settings->idle))
        worker_retire(cluster, worker, NULL);
}

static bool take_in(Cluster *cluster, Error *error) {
    if (!cluster->has_adopted && !workers_adopt(cluster, error))
        return false;
    cluster->has_adopted = true;
    VEC_EACH (worker, &cluster->workers)
        if (!worker_listen(cluster, *worker, error))
            return false;
    VEC_EACH (portion, &cluster->portions)
        if (!(*portion)->is_done && !portion_look_up(*portion, error))
            return false;
    return true;
}

bool cluster_turn(Cluster *cluster, double seconds, Error *error) {
    PoolNews news = pool_wait(&cluster->calls, seconds);
    SCOPED(evidence_dispose) Evidence answer = news.evidence;
    if (news.event == POOL_INTERRUPTED) {
        cluster->runner->interruption = news.signal;
        return true;
    }
    if ((news.event == POOL_FINISHED && !hiring_take_answer(cluster, &answer, error)) ||
        !take_in(cluster, error))
        return false;
    rank_portions(cluster);
    if (!hand_out(cluster, error))
        return false;
    VEC_EACH (worker, &cluster->workers) {
        retire_if_idle(cluster, *worker);
        if (!worker_post_board(cluster, *worker, error))
            return false;
    }
    return hiring_call(cluster, error);
}

// Without its order a worker leaves by itself, also if Slurm cannot be reached.
static void dismiss(const char *folder, const Notices *notices, bool *answers) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error error = {0};
    Strings words = {0};
    Order order;
    bool is_ours = order_read(&order, &arena, folder, &error) && string_equal(order.folder, folder);
    order_remove(folder);
    strings_add_each(&arena, &words, "scancel",
                     arena_format(&arena, "--name=%s", path_name(folder)), (char *)NULL);
    if (is_ours && *answers && !tool_run(NULL, &words, order.cluster, &error)) {
        notify(notices, "the workers are left to end by themselves: %s", error_text(&error));
        *answers = false;
    }
}

void cluster_dismiss(const Course *course, const Notices *notices) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *folder = folder_of(&arena, course);
    Strings names = {0};
    bool answers = true;
    fs_list(&names, &arena, folder, &ignored);
    VEC_EACH (name, &names)
        if (string_starts_with(*name, WORKER_PREFIX))
            dismiss(path_join(&arena, folder, *name), notices, &answers);
    VEC_EACH (name, &names)
        if (!string_equal(*name, "logs"))
            fs_remove_tree(path_join(&arena, folder, *name));
}
