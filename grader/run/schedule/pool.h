// Worker processes, each of which does one thing and hands its evidence back in a file.
#ifndef SCHEDULE_POOL_H
#define SCHEDULE_POOL_H

#include "base/error.h"
#include "base/vec.h"
#include "model/evidence.h"

#include <signal.h>

typedef struct {
    pid_t pid; // 0 for a free place
    int result;
} Worker;

typedef struct {
    Arena arena;
    VEC(Worker) workers;
    size_t busy;
    sigset_t awaited, former_mask;
    bool open;
} Pool;

// From here until it is disposed of, Ctrl-C and SIGTERM are reported by pool_wait.
void pool_init(Pool *pool);
// Kills the workers that are still busy.
void pool_dispose(Pool *pool);

// `work` runs in a copy of this process, so `context` need only last for this call. If it returns
// false, the evidence is that fault. `*place` tells the worker from others that are busy.
typedef bool Work(Evidence *out, const void *context, Error *error);
bool pool_start(size_t *place, Pool *pool, Work *work, const void *context, Error *error);

// Kills a worker, whose evidence never comes.
void pool_stop(Pool *pool, size_t place);

typedef enum { POOL_FINISHED, POOL_QUIET, POOL_INTERRUPTED } PoolEvent;

typedef struct {
    PoolEvent event;
    size_t place;      // of the worker that finished
    Evidence evidence; // its evidence, which is a fault if the worker died
    int signal;        // that interrupted
} PoolNews;

PoolNews pool_wait(Pool *pool, double seconds);

#endif
