// What the files behind cluster.h share. Private to this folder.
#ifndef SLURM_CLUSTER_STATE_H
#define SLURM_CLUSTER_STATE_H

#include "schedule/pool.h"
#include "slurm/cluster.h"
#include "slurm/mailbox.h"
#include "slurm/order.h"
#include "slurm/shapes.h"

#define WORKER_PREFIX "pargrade-serve-"
// A worker has more portions than cores, so that none is idle while a result is on its way.
enum { PORTIONS_PER_CORE = 2 };

typedef struct {
    char *text; // or NULL
    double noted_at;
} Trouble;

typedef struct {
    Shape shape;
    Digest program;
    Trouble trouble;   // since a worker of it last became ready
    unsigned failures; // likewise
    double not_before; // of the next sbatch
} Kind;

typedef struct {
    Arena arena;
    const char *folder, *name, *job;
    Kind *kind; // NULL if it was hired under other settings
    Pulse pulse;
    int cores;             // 0 until it is ready
    double limit, ends_at; // 0 until Slurm has said so
    double hired_at, idle_since, next_board;
    double retired_at; // or 0. It is kept, and counts, until Slurm says that it has ended.
    bool is_closing;   // it gets no more portions
    bool has_worked;   // or may have, for an earlier grading process
} StayingWorker;

typedef struct {
    SentAssessment *sent;
    Kind *kind;
    Order order;                    // with one unit
    Digest name;                    // under which its present worker knows it
    Digest lineages[2], commons[2]; // for the same choice of runs, and for the other
    double longest_job, all_jobs;   // if they all ran out of time
    double rank;
    StayingWorker *worker; // or NULL
    bool was_looked_up, follows_twin, is_done;
    size_t decided; // the most runs that any of its workers has reported
    int losses;
    Ruling failure; // if its message is set, it stands for all its runs
} Portion;

struct SentAssessment {
    Arena arena;
    Cluster *cluster;
    Assessment *assessment;
    json_t *manner; // all in which it differs from an assessment of `grade`
    Sender sender;
    VEC(Portion) portions; // by their first run
    bool has_begun;
};

struct Cluster {
    Arena arena;
    Runner *runner;
    Store *store;
    const SlurmSettings *settings;
    const char *folder;
    VEC(Order) tasks; // as each portion's order begins
    VEC(Kind *) kinds;
    VEC(Portion *) portions; // that are not done; by rank, as of the last turn
    VEC(StayingWorker *) workers;
    bool has_adopted;
    Pool calls;           // one at a time
    StayingWorker *hired; // whose sbatch is the present call; NULL for a listing
    double listed_at, next_listing;
    Trouble silence; // why the controller gave no answer the last time
};

static inline const OrderedUnit *portion_unit(const Portion *portion) {
    return portion->order.chunks.items[0].items;
}

static inline bool portion_waits_for_worker(const Portion *portion) {
    return !portion->worker && !portion->is_done && !portion->follows_twin;
}

static inline bool worker_is_ready(const StayingWorker *worker) {
    return worker->cores && worker->limit;
}

static inline bool worker_takes_portions(const StayingWorker *worker) {
    return !worker->retired_at && !worker->is_closing;
}

// cluster.c
bool kind_has_portions(const Cluster *cluster, const Kind *kind, double up_to_rank);
Kind *cluster_kind_for(Cluster *cluster, const Shape *shape, const Digest *program);
// What a worker's name begins with. It changes with all that the worker is started with.
const char *cluster_prefix_for(Arena *arena, const Cluster *cluster, const Kind *kind);
// Logs the text if it is news, and keeps it for staff. NULL clears it.
void cluster_note(const Cluster *cluster, Trouble *trouble, const char *text);

// portions.c
// Ends it if its result is on record, or if the cluster has no place for it.
bool portion_look_up(Portion *portion, Error *error);
bool portion_hand_to(Portion *portion, StayingWorker *worker, Error *error);
void portion_fail(Portion *portion, Verdict verdict, const char *message);
// Frees it for another worker, or gives it up.
void portion_lose(Portion *portion, const char *why);
// `portion` is NULL for the reply to one that is no longer wanted.
bool portion_take_reply(Cluster *cluster, Portion *portion, const Evidence *reply, Error *error);
// Forgets those that are done.
void portions_sweep(Cluster *cluster);

// staying.c
StayingWorker *worker_add(Cluster *cluster, const char *name, Kind *kind);
void worker_free(StayingWorker *worker);
bool workers_adopt(Cluster *cluster, Error *error);
size_t worker_count_portions(const Cluster *cluster, const StayingWorker *worker,
                             double up_to_rank);
// Takes in its status and its results.
bool worker_listen(Cluster *cluster, StayingWorker *worker, Error *error);
bool worker_post_board(Cluster *cluster, StayingWorker *worker, Error *error);
// `loss` says what has befallen it, or is NULL if it is just not needed.
void worker_retire(Cluster *cluster, StayingWorker *worker, const char *loss);
// With its folder.
void worker_forget(Cluster *cluster, StayingWorker *worker);

// demand.c
bool demand_may_use(const Cluster *cluster, const Kind *kind, const StayingWorker *worker);
// The best portion that needs another worker, or NULL. Kinds that have none go first.
const Portion *demand_first(const Cluster *cluster);
// Whether there may be another worker. If not, it makes way for the kind's first.
bool demand_has_room(Cluster *cluster, const Kind *kind);
// If no worker serves the kind, the least busy of those in its way is to leave, one at a time.
void demand_make_way(Cluster *cluster, const Kind *kind, Shortage shortage);

// hiring.c
void hiring_back_off(const Cluster *cluster, Kind *kind);
// Starts the next call of Slurm that is due, unless one is under way.
bool hiring_call(Cluster *cluster, Error *error);
bool hiring_take_answer(Cluster *cluster, const Evidence *answer, Error *error);

#endif
