#include "fake.h"

#include "store/query.h"

#include <stdlib.h>

static bool perform(Evidence *out, const void *order, const Site *site, Error *error) {
    Wish *wish = *(Wish *const *)order;
    Buf gpus = {0};
    VEC_EACH (gpu, &site->gpus)
        buf_add_text(&gpus, gpu->name);
    wish->gpus = buf_finish(&gpus, &wish->fake->scratch->arena);
    wish->fake->performed = wish->name;
    if (wish->faults-- > 0) {
        error_set(error, ERROR_SYSTEM, "no sandbox");
        return false;
    }
    json_put_bool(out->facts, "contended", wish->contended);
    json_put_text(out->facts, "got",
                  site->patient     ? "patient"
                  : wish->contended ? "timeout"
                                    : "fine");
    return true;
}

// The job is done at once, and its evidence is held back.
static bool start_worker(size_t *place, void *context, Work *work, const void *job, Error *error) {
    Fake *fake = context;
    if (fake->cannot_fork) {
        error_set(error, ERROR_SYSTEM, "cannot fork");
        return false;
    }
    for (*place = 0; fake->workers[*place].name;)
        assert_true(++*place < MOST_WORKERS);
    SCOPED(error_dispose) Error fault = {0};
    Evidence evidence = evidence_new();
    if (!work(&evidence, job, &fault))
        json_put_text(evidence.facts, "fault", error_text(&fault));
    if (fake->kills_worker) {
        evidence_dispose(&evidence);
        evidence = evidence_of_fault("killed");
        fake->kills_worker = false;
    }
    fake->workers[*place] = (FakeWorker){.name = fake->performed, .evidence = evidence};
    buf_format(&fake->started, "%c", fake->performed);
    return true;
}

static PoolNews wait_for_worker(void *context, double seconds) {
    Fake *fake = context;
    for (size_t place = 0; place < MOST_WORKERS; place++) {
        FakeWorker worker = fake->workers[place];
        if (worker.ended || (worker.name && fake->ends_jobs && seconds > 0)) {
            fake->workers[place] = (FakeWorker){0};
            return (PoolNews){.event = POOL_FINISHED, .place = place, .evidence = worker.evidence};
        }
    }
    if (fake->pending_signal)
        return (PoolNews){.event = POOL_INTERRUPTED, .signal = fake->pending_signal};
    fake->waited += seconds;
    return (PoolNews){.event = POOL_QUIET};
}

static void open_call(Fake *fake) {
    Runner *runner = &fake->runner;
    Arena *arena = &fake->scratch->arena;
    *runner = (Runner){.options.jobs = JOBS, .machine = {.cores = CORES, .free_memory = MEMORY}};
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        const char *folder = arena_format(arena, "%s/%d", fake->scratch->folder, scope);
        StoreKind kind = scope == SCOPE_COURSE ? STORE_DURABLE : STORE_SCRATCH;
        assert_ok(store_open(&runner->stores[scope], arena, folder, kind, &fake->error),
                  &fake->error);
        runner->scratch[scope].path = folder;
    }
    queue_init(&fake->queue, runner, &(Workers){start_worker, wait_for_worker, fake});
    fake->queue.scheduler.defers_commit = true;
}

static void close_call(Fake *fake) {
    queue_dispose(&fake->queue);
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        store_dispose(&fake->runner.stores[scope]);
    for (size_t place = 0; place < MOST_WORKERS; place++)
        evidence_dispose(&fake->workers[place].evidence);
    buf_dispose(&fake->started);
    error_dispose(&fake->error);
    *fake = (Fake){.scratch = fake->scratch};
}

int fake_set_up(void **state) {
    if (scratch_set_up(state))
        return 1;
    Fake *fake = xalloc(sizeof *fake);
    fake->scratch = *state;
    *state = fake;
    open_call(fake);
    return 0;
}

int fake_tear_down(void **state) {
    Fake *fake = *state;
    close_call(fake);
    *state = fake->scratch;
    free(fake);
    return scratch_tear_down(state);
}

void fake_restart(Fake *fake) {
    close_call(fake);
    open_call(fake);
}

void fake_add_gpus(Fake *fake, int count) {
    Arena *arena = &fake->scratch->arena;
    Gpus *gpus = arena_alloc(arena, sizeof *gpus);
    for (int i = 0; i < count; i++)
        VEC_ADD(arena, gpus)->name = arena_format(arena, "%d", i);
    fake->runner.machine.gpus = gpus;
}

void fake_alter_store(Fake *fake, const char *script) {
    assert_ok(query_run_script(&fake->runner.stores[SCOPE_COURSE], script, &fake->error),
              &fake->error);
}

static Job job_of(Wish *const *wish) {
    Job job = (*wish)->job;
    job.key = digest_of((Bytes){&(*wish)->name, 1});
    job.perform = perform;
    job.order = wish;
    return job;
}

static StepOutcome ask(Queue *queue, void *context, size_t index, Error *error) {
    (void)index, (void)error;
    Wish *wish = context;
    Arena *arena = &wish->fake->scratch->arena;
    if (!wish->steps++ && wish->child)
        queue_add(queue, (Asker){.step = ask, .context = wish->child, .index = 0});
    Job job = job_of(&wish);
    if (wish->steps == 1 && wish->next)
        scheduler_start_row(&queue->scheduler, (Job[]){job, job_of(&wish->next)}, 2, wish->scope);
    SCOPED(job_output_dispose) JobOutput output = {0};
    if (!scheduler_obtain(&output, arena, &queue->scheduler, &job, wish->scope))
        return STEP_WAITS;
    const char *fault = evidence_fault(&output.evidence);
    wish->got = arena_strdup(arena, fault ? fault : json_get_text(output.evidence.facts, "got"));
    return STEP_DONE;
}

Wish *wish_new(Fake *fake, char name, Job needs) {
    Wish made = {.name = name, .job = needs, .scope = SCOPE_COURSE, .fake = fake};
    return arena_copy(&fake->scratch->arena, &made, sizeof made);
}

Wish *wish(Fake *fake, char name, Job needs) {
    Wish *made = wish_new(fake, name, needs);
    queue_add(&fake->queue, (Asker){.step = ask, .context = made, .index = 0});
    return made;
}

void end_jobs(Fake *fake, const char *names) {
    for (; *names; names++) {
        size_t place = 0;
        while (fake->workers[place].name != *names)
            assert_true(++place < MOST_WORKERS);
        fake->workers[place].ended = true;
    }
}

static const char *running(Fake *fake) {
    Buf names = {0};
    for (int name = 'a'; name <= 'z'; name++)
        for (size_t place = 0; place < MOST_WORKERS; place++)
            if (fake->workers[place].name == name)
                buf_format(&names, "%c", name);
    return buf_finish(&names, &fake->scratch->arena);
}

// A turn stops taking from the backlog by the clock, so a slow machine needs more than one.
static bool is_cut_short(const Queue *queue, const struct QueueEntry *first_before) {
    const struct QueueEntry *first = TAILQ_FIRST(&queue->backlog);
    return first && first != first_before && scheduler_has_room(&queue->scheduler);
}

const char *turn(Fake *fake, const char *ending) {
    const struct QueueEntry *first;
    end_jobs(fake, ending);
    do {
        first = TAILQ_FIRST(&fake->queue.backlog);
        assert_ok(queue_turn(&fake->queue, 1, &fake->error), &fake->error);
    } while (is_cut_short(&fake->queue, first));
    return running(fake);
}
