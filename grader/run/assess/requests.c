#include "assess/requests.h"

#include "schedule/queue.h"

typedef struct {
    Plan *plan;
    RequestStep *step;
    void *context;
} Requests;

static StepOutcome ask(Queue *queue, void *context, size_t index, Error *error) {
    const Requests *requests = context;
    SCOPED(arena_dispose) Arena arena = {0};
    Request request = {.plan = requests->plan, .scheduler = &queue->scheduler, .arena = &arena};
    bool done = requests->step(&request, index, requests->context);
    if (!request.fault)
        return done ? STEP_DONE : STEP_WAITS;
    error_set(error, ERROR_SYSTEM, "%s", request.fault);
    return STEP_FAILED;
}

bool requests_run(Plan *plan, size_t count, RequestStep *step, void *context, Error *error) {
    Requests requests = {plan, step, context};
    SCOPED(queue_dispose) Queue queue;
    queue_init(&queue, plan->runner, NULL);
    for (size_t i = 0; i < count; i++)
        queue_add(&queue, (Asker){.step = ask, .context = &requests, .index = i});
    return queue_drain(&queue, NULL, error);
}
