#include "schedule/pool.h"

#include "base/process.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

void pool_init(Pool *pool) {
    *pool = (Pool){.open = true};
    struct sigaction hangup;
    sigemptyset(&pool->awaited);
    sigaddset(&pool->awaited, SIGCHLD);
    sigaddset(&pool->awaited, SIGINT);
    sigaddset(&pool->awaited, SIGTERM);
    // Under nohup, a lost terminal is no reason to stop.
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&pool->awaited, SIGHUP);
    sigprocmask(SIG_BLOCK, &pool->awaited, &pool->former_mask);
}

void pool_stop(Pool *pool, size_t place) {
    Worker *worker = &pool->workers.items[place];
    if (!worker->pid)
        return;
    process_end(worker->pid);
    fd_dispose(&worker->result);
    worker->pid = 0;
    pool->busy--;
}

void pool_dispose(Pool *pool) {
    for (size_t place = 0; place < pool->workers.count; place++)
        pool_stop(pool, place);
    if (pool->open)
        sigprocmask(SIG_SETMASK, &pool->former_mask, NULL);
    arena_dispose(&pool->arena);
    *pool = (Pool){0};
}

typedef struct {
    Work *work;
    const void *context;
    int result;
} Started;

static int run_worker(void *context) {
    const Started *started = context;
    SCOPED(evidence_dispose) Evidence evidence = evidence_new();
    SCOPED(error_dispose) Error error = {0};
    if (!started->work(&evidence, started->context, &error)) {
        evidence_dispose(&evidence);
        evidence = evidence_of_fault(error_text(&error));
    }
    return !evidence_write(started->result, &evidence);
}

bool pool_start(size_t *place, Pool *pool, Work *work, const void *context, Error *error) {
    for (*place = 0; *place < pool->workers.count && pool->workers.items[*place].pid;)
        ++*place;
    Worker *worker = *place < pool->workers.count ? &pool->workers.items[*place]
                                                  : VEC_ADD(&pool->arena, &pool->workers);
    worker->result = memfd_create("evidence", MFD_CLOEXEC);
    if (worker->result < 0)
        return fail_errno(error, "cannot start a worker");
    if (!process_fork(&worker->pid, run_worker, &(Started){work, context, worker->result}, error)) {
        fd_dispose(&worker->result);
        worker->pid = 0;
        return false;
    }
    pool->busy++;
    return true;
}

static bool reap(PoolNews *news, Pool *pool) {
    VEC_EACH (worker, &pool->workers) {
        int status;
        if (!worker->pid || waitpid(worker->pid, &status, WNOHANG) != worker->pid)
            continue;
        *news = (PoolNews){.event = POOL_FINISHED, .place = (size_t)(worker - pool->workers.items)};
        if (status != 0 || !evidence_read(&news->evidence, worker->result)) {
            SCOPED(string_dispose)
            char *text = xformat("one of pargrade's workers ended with %s %d; grade again",
                                 WIFSIGNALED(status) ? "signal" : "exit code",
                                 WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
            evidence_dispose(&news->evidence);
            news->evidence = evidence_of_fault(text);
        }
        fd_dispose(&worker->result);
        worker->pid = 0;
        pool->busy--;
        return true;
    }
    return false;
}

PoolNews pool_wait(Pool *pool, double seconds) {
    PoolNews news = {.event = POOL_QUIET};
    if (reap(&news, pool))
        return news;
    time_t whole = (time_t)seconds;
    struct timespec pause = {whole, (long)((seconds - (double)whole) * 1e9)};
    int signal = sigtimedwait(&pool->awaited, NULL, &pause);
    if (signal > 0 && signal != SIGCHLD)
        return (PoolNews){.event = POOL_INTERRUPTED, .signal = signal};
    reap(&news, pool);
    return news;
}
