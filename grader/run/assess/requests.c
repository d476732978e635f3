#include "assess/requests.h"

#include "assess/queue.h"

bool requests_run(Plan *plan, size_t count, RequestStep *step, void *context, Error *error) {
    Runner *runner = plan->runner;
    SCOPED(arena_dispose) Arena lasting = {0};
    SCOPED(scheduler_dispose) Scheduler scheduler;
    scheduler_init(&scheduler, runner, NULL);
    bool *done = arena_alloc(&lasting, count * sizeof *done);
    for (size_t left = count; !runner->interruption; scheduler_wait(&scheduler, 1)) {
        for (size_t i = 0; i < count && scheduler_has_room(&scheduler); i++) {
            SCOPED(arena_dispose) Arena arena = {0};
            Request request = {.plan = plan, .scheduler = &scheduler, .arena = &arena};
            scheduler.admits_alone = !scheduler.running;
            if (!done[i] && (done[i] = step(&request, i, context)))
                left--;
            if (request.fault)
                return fail(error, "%s", request.fault);
        }
        if (scheduler.broken)
            return fail(error, "%s", error_text(&scheduler.error));
        if (!left)
            return store_commit(&runner->stores[SCOPE_COURSE], error);
    }
    return fail_interrupted(error);
}
