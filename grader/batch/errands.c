#include "batch/errands.h"

#include "batch/queue.h"

bool errands_run(Plan *plan, size_t count, ErrandStep *step, void *context, Error *error) {
    Workshop *workshop = plan->workshop;
    SCOPED(arena_dispose) Arena lasting = {0};
    SCOPED(scheduler_dispose) Scheduler scheduler;
    scheduler_init(&scheduler, workshop);
    bool *done = arena_alloc(&lasting, count * sizeof *done);
    for (size_t left = count; !workshop->interruption; scheduler_wait(&scheduler, 1)) {
        for (size_t i = 0; i < count && scheduler_has_room(&scheduler); i++) {
            SCOPED(arena_dispose) Arena arena = {0};
            Errand errand = {.plan = plan, .scheduler = &scheduler, .arena = &arena};
            scheduler.admits_alone = !scheduler.pool.busy;
            if (!done[i] && (done[i] = step(&errand, i, context)))
                left--;
            if (errand.fault)
                return fail(error, "%s", errand.fault);
        }
        if (scheduler.broken)
            return fail(error, "%s", error_text(&scheduler.error));
        if (!left)
            return store_commit(&workshop->stores[SCOPE_COURSE], error);
    }
    return fail_interrupted(error);
}
