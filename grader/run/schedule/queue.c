#include "schedule/queue.h"

#include "base/clock.h"

#include <stdlib.h>

// Jobs that need the machine alone are put off until this many askers are active.
enum { SPARE_ASKERS = 128, ASKERS_PER_JOB = 4 };
// Progress is shown, and Ctrl-C is noticed, about this often.
static const double TICK = 0.2;

typedef struct QueueEntry {
    Asker asker;
    Obstacles obstacles; // that its last step met
    double rank;
    TAILQ_ENTRY(QueueEntry) link;
} QueueEntry;

void queue_init(Queue *queue, Runner *runner, const Workers *workers) {
    *queue = (Queue){0};
    scheduler_init(&queue->scheduler, runner, workers);
    TAILQ_INIT(&queue->backlog);
    TAILQ_INIT(&queue->active);
}

void queue_dispose(Queue *queue) {
    scheduler_dispose(&queue->scheduler);
    TAILQ_CONCAT(&queue->active, &queue->backlog, link);
    for (QueueEntry *entry = TAILQ_FIRST(&queue->active), *next; entry; entry = next) {
        next = TAILQ_NEXT(entry, link);
        free(entry);
    }
}

void queue_add(Queue *queue, Asker asker) {
    QueueEntry *entry = xalloc(sizeof *entry);
    entry->asker = asker;
    entry->obstacles.lacks_room = true;
    TAILQ_INSERT_TAIL(asker.rank ? &queue->active : &queue->backlog, entry, link);
    queue->active_count += asker.rank != NULL;
    queue->progress.total++;
}

static void remove_done(Queue *queue, QueueEntry *entry) {
    TAILQ_REMOVE(&queue->active, entry, link);
    free(entry);
    queue->active_count--;
    queue->progress.done++;
}

static bool step(Queue *queue, QueueEntry *entry, Error *error) {
    const Asker *asker = &entry->asker;
    queue->scheduler.obstacles = (Obstacles){0};
    queue->scheduler.trail = NULL;
    queue->scheduler.is_crowded =
        queue->progress.total - queue->progress.done - queue->active_count >=
        (size_t)queue->scheduler.runner->options.jobs;
    StepOutcome outcome = asker->step(queue, asker->context, asker->index, error);
    entry->obstacles = queue->scheduler.obstacles;
    if (outcome == STEP_DONE)
        remove_done(queue, entry);
    return outcome != STEP_FAILED;
}

static bool may_go_on(const Scheduler *scheduler, const Obstacles *obstacles, uint64_t finished) {
    return (obstacles->workers & finished) ||
           (obstacles->lacks_room && scheduler_has_room(scheduler)) ||
           (scheduler->may_start_alone && !scheduler->running);
}

// They are nearly in order from the last turn.
static void sort_by_rank(Queue *queue) {
    for (QueueEntry *entry = TAILQ_FIRST(&queue->active), *next; entry && entry->asker.rank;
         entry = next) {
        QueueEntry *after = NULL;
        next = TAILQ_NEXT(entry, link);
        entry->rank = entry->asker.rank(entry->asker.context, entry->asker.index);
        for (QueueEntry *other = TAILQ_PREV(entry, QueueEntries, link);
             other && other->rank > entry->rank; other = TAILQ_PREV(other, QueueEntries, link))
            after = other;
        if (after) {
            TAILQ_REMOVE(&queue->active, entry, link);
            TAILQ_INSERT_BEFORE(after, entry, link);
        }
    }
}

static bool step_active(Queue *queue, uint64_t finished, Error *error) {
    Scheduler *scheduler = &queue->scheduler;
    sort_by_rank(queue);
    for (QueueEntry *entry = TAILQ_FIRST(&queue->active), *next; entry; entry = next) {
        size_t done = queue->progress.done;
        next = TAILQ_NEXT(entry, link);
        if (may_go_on(scheduler, &entry->obstacles, finished) && !step(queue, entry, error))
            return false;
        if (done == queue->progress.done && entry->asker.rank && entry->obstacles.needs_solitude)
            scheduler->holds_back = true;
    }
    scheduler->holds_back = false;
    return true;
}

static bool can_activate(const Queue *queue) {
    size_t most = SPARE_ASKERS + ASKERS_PER_JOB * (size_t)queue->scheduler.runner->options.jobs;
    return !TAILQ_EMPTY(&queue->backlog) && queue->active_count < most &&
           scheduler_has_room(&queue->scheduler);
}

static bool step_backlog(Queue *queue, Error *error) {
    for (double until = clock_seconds() + TICK; can_activate(queue) && clock_seconds() < until;) {
        QueueEntry *entry = TAILQ_FIRST(&queue->backlog);
        TAILQ_REMOVE(&queue->backlog, entry, link);
        TAILQ_INSERT_TAIL(&queue->active, entry, link);
        queue->active_count++;
        if (!step(queue, entry, error))
            return false;
    }
    return true;
}

static bool step_all(Queue *queue, uint64_t finished, Error *error) {
    Scheduler *scheduler = &queue->scheduler;
    scheduler->may_start_alone = false;
    if (!step_active(queue, finished, error) || !step_backlog(queue, error))
        return false;
    scheduler->may_start_alone = !scheduler->running && !can_activate(queue);
    if (scheduler->may_start_alone && !step_active(queue, 0, error))
        return false;
    if (scheduler->failed)
        error_set(error, scheduler->error.kind, "%s", error_text(&scheduler->error));
    return !scheduler->failed;
}

bool queue_turn(Queue *queue, double seconds, Error *error) {
    Scheduler *scheduler = &queue->scheduler;
    Runner *runner = scheduler->runner;
    bool ready = can_activate(queue) || (queue->active_count && !scheduler->running);
    uint64_t finished = scheduler_wait(scheduler, ready ? 0 : seconds);
    if (!runner->interruption && !step_all(queue, finished, error))
        return false;
    queue->progress.jobs = scheduler->started;
    // A turn's evidence and results are written together, while the cores are at work again.
    return store_commit(&runner->stores[SCOPE_COURSE], error) &&
           (!runner->interruption || fail_interrupted(error));
}

bool queue_drain(Queue *queue, const ProgressSink *sink, Error *error) {
    while (queue->progress.done < queue->progress.total) {
        if (!queue_turn(queue, TICK, error))
            return false;
        if (sink)
            sink->show(&queue->progress, sink->context);
    }
    // A signal that came during the last turn would otherwise kill us when it is unblocked.
    return queue_turn(queue, 0, error);
}
