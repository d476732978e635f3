#include "assess/queue.h"

#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

// Hand-ins that wait for a quiet machine are put off until this many are open.
enum { SPARE_PLACES = 128, PLACES_PER_JOB = 4 };
static const double TICK = 0.2;

typedef struct {
    Assessment assessment;
    Obstacles obstacles;
} Open;

typedef struct {
    Scheduler scheduler;
    const Intake *intake;
    Open **open; // oldest first
    size_t count, capacity, admitted;
    Progress progress;
} Queue;

static void close_at(Queue *queue, size_t index) {
    assessment_dispose(&queue->open[index]->assessment);
    free(queue->open[index]);
    queue->count--;
    memmove(queue->open + index, queue->open + index + 1, (queue->count - index) * sizeof(Open *));
}

static void queue_dispose(Queue *queue) {
    scheduler_dispose(&queue->scheduler);
    while (queue->count)
        close_at(queue, queue->count - 1);
    free(queue->open);
}

// Steps `*index` past the hand-in, unless that is finished and gone.
static bool advance(Queue *queue, size_t *index, Error *error) {
    Open *open = queue->open[*index];
    queue->scheduler.obstacles = (Obstacles){0};
    assessment_advance(&open->assessment, &queue->scheduler);
    open->obstacles = queue->scheduler.obstacles;
    if (!open->assessment.result) {
        ++*index;
        return true;
    }
    bool finished = queue->intake->finish(&open->assessment, queue->intake->context, error);
    close_at(queue, *index);
    queue->progress.done++;
    return finished;
}

static bool advance_open(Queue *queue, uint64_t finished_workers, Error *error) {
    const Scheduler *scheduler = &queue->scheduler;
    for (size_t index = 0; index < queue->count;) {
        const Obstacles *obstacles = &queue->open[index]->obstacles;
        bool may_go_on = (obstacles->workers & finished_workers) ||
                         (obstacles->lacks_room && scheduler_has_room(scheduler)) ||
                         (scheduler->admits_alone && !scheduler->running);
        if (!may_go_on)
            index++;
        else if (!advance(queue, &index, error))
            return false;
    }
    return true;
}

static bool can_admit(const Queue *queue) {
    return queue->admitted < queue->intake->count && queue->count < queue->capacity &&
           scheduler_has_room(&queue->scheduler);
}

static bool admit(Queue *queue, Error *error) {
    for (double until = clock_seconds() + TICK; can_admit(queue) && clock_seconds() < until;) {
        size_t index = queue->count++;
        Open *open = queue->open[index] = xalloc(sizeof *open);
        open->assessment.tag = queue->admitted++;
        if (!queue->intake->prepare(&open->assessment, queue->intake->context, error) ||
            !advance(queue, &index, error))
            return false;
    }
    return true;
}

static bool take_turn(Queue *queue, uint64_t finished_workers, Error *error) {
    Scheduler *scheduler = &queue->scheduler;
    scheduler->admits_alone = false;
    if (!advance_open(queue, finished_workers, error) || !admit(queue, error))
        return false;
    scheduler->admits_alone = !scheduler->running && !can_admit(queue);
    if (scheduler->admits_alone && !advance_open(queue, 0, error))
        return false;
    if (scheduler->broken) {
        error_set(error, scheduler->error.kind, "%s", error_text(&scheduler->error));
        return false;
    }
    // A turn's evidence and results are written together, while the cores are at work again.
    return store_commit(&scheduler->runner->stores[SCOPE_COURSE], error);
}

bool queue_work_off(Runner *runner, const Intake *intake, const ProgressSink *sink, Error *error) {
    size_t capacity = SPARE_PLACES + PLACES_PER_JOB * (size_t)runner->options.jobs;
    SCOPED(queue_dispose)
    Queue queue = {.intake = intake,
                   .open = xalloc(capacity * sizeof(Open *)),
                   .capacity = capacity,
                   .progress.total = intake->count};
    Scheduler *scheduler = &queue.scheduler;
    scheduler_init(scheduler, runner, NULL);
    scheduler->caller_commits = true;
    for (uint64_t finished = 0; queue.progress.done < intake->count;) {
        if (!take_turn(&queue, finished, error))
            return false;
        queue.progress.jobs = scheduler->started;
        if (sink)
            sink->show(&queue.progress, sink->context);
        bool idle =
            !scheduler->running || can_admit(&queue) || queue.progress.done == intake->count;
        finished = scheduler_wait(scheduler, idle ? 0 : TICK);
        if (runner->interruption)
            break;
    }
    return store_commit(&runner->stores[SCOPE_COURSE], error) &&
           (!runner->interruption || fail_interrupted(error));
}
