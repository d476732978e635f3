#include "schedule/scheduler.h"

#include "base/fs.h"
#include "base/path.h"

#include <sys/resource.h>

// Waiting ranks yield their core, so an untimed run may have many more of them than there are
// cores. Most of a short run on a GPU is spent on the host, and eight ranks keep the
// driver busy. More only make each other slow, until they time out.
enum { THREADS_PER_CORE = 10, RANKS_PER_GPU = 8, MAX_GPUS = 64 };

static bool start_process(size_t *place, void *pool, Work *work, const void *job, Error *error) {
    return pool_start(place, pool, work, job, error);
}

static PoolNews wait_for_process(void *pool, double seconds) {
    return pool_wait(pool, seconds);
}

void scheduler_init(Scheduler *scheduler, Runner *runner, const Workers *workers) {
    Workers processes = {start_process, wait_for_process, &scheduler->pool};
    *scheduler = (Scheduler){.runner = runner, .workers = workers ? *workers : processes};
    if (!workers)
        pool_init(&scheduler->pool);
}

void scheduler_dispose(Scheduler *scheduler) {
    pool_dispose(&scheduler->pool);
    error_dispose(&scheduler->error);
    arena_dispose(&scheduler->arena);
}

void job_output_dispose(JobOutput *output) {
    evidence_dispose(&output->evidence);
}

static uint64_t bit(size_t place) {
    return (uint64_t)1 << place % 64;
}

bool scheduler_has_room(const Scheduler *scheduler) {
    VEC_EACH (booking, &scheduler->bookings)
        if (booking->busy && booking->alone)
            return false;
    return scheduler->running < (size_t)scheduler->runner->options.jobs && !scheduler->broken;
}

static int gpu_load(const Scheduler *scheduler, size_t gpu) {
    int load = 0;
    VEC_EACH (booking, &scheduler->bookings)
        if (booking->busy && (booking->gpus & bit(gpu)))
            load += booking->gpus_alone ? RANKS_PER_GPU : booking->ranks_per_gpu;
    return load;
}

// The least busy ones.
static bool book_gpus(Booking *booking, const Scheduler *scheduler, int wanted) {
    size_t count = wanted ? machine_gpus(&scheduler->runner->machine)->count : 0;
    for (int load = 0; load < (booking->gpus_alone ? 1 : RANKS_PER_GPU); load++) {
        for (size_t gpu = 0; wanted && gpu < count && gpu < MAX_GPUS; gpu++) {
            if (gpu_load(scheduler, gpu) == load) {
                booking->gpus |= bit(gpu);
                wanted--;
            }
        }
    }
    return !wanted;
}

// A job always fits an idle machine, or one that is too large would wait for ever.
static bool fits(const Scheduler *scheduler, const Booking *wanted) {
    const Machine *machine = &scheduler->runner->machine;
    int threads = wanted->threads;
    size_t memory = wanted->memory;
    VEC_EACH (booking, &scheduler->bookings) {
        threads += booking->busy ? booking->threads : 0;
        memory += booking->busy ? booking->memory : 0;
    }
    return scheduler_has_room(scheduler) &&
           (!scheduler->running ||
            (threads <= THREADS_PER_CORE * machine->cores && memory <= machine->free_memory));
}

typedef struct {
    Runner *runner;
    const Job *job;
    const Booking *booking;
    size_t serial;
} StartedJob;

// Where the time went: into the sandboxed commands, or into their sandboxes as well.
static void note_cpu_time(Evidence *out, double commands) {
    struct rusage use = {0};
    getrusage(RUSAGE_CHILDREN, &use);
    json_put_number(out->facts, "command_cpu", commands);
    json_put_number(out->facts, "sandbox_cpu",
                    (double)(use.ru_utime.tv_sec + use.ru_stime.tv_sec) +
                        1e-6 * (double)(use.ru_utime.tv_usec + use.ru_stime.tv_usec));
}

static bool attempt(Evidence *out, const StartedJob *started, Error *error) {
    Runner *runner = started->runner;
    const Booking *booking = started->booking;
    SCOPED(arena_dispose) Arena arena = {0};
    double cpu_seconds = 0;
    Site site = {.arena = &arena,
                 .cpu_seconds = &cpu_seconds,
                 .artifacts = arena_format(&arena, "%s/job-%zu",
                                           runner->scratch[booking->scope].path, started->serial),
                 .masks = &runner->masks,
                 .unsandboxed = runner->options.unsandboxed,
                 .patient = booking->alone};
    for (size_t gpu = 0; gpu < MAX_GPUS; gpu++)
        if (booking->gpus & bit(gpu))
            *VEC_ADD(&arena, &site.gpus) = machine_gpus(&runner->machine)->items[gpu];
    bool done =
        started->job->perform(out, started->job->order, &site, error) &&
        (!fs_is_folder(site.artifacts) ||
         store_adopt_artifacts(out, &runner->stores[booking->scope], site.artifacts, error));
    fs_remove_tree(site.artifacts);
    note_cpu_time(out, cpu_seconds);
    return done;
}

// Our own faults are often passing ones, so they get a second chance at once.
static bool work(Evidence *out, const void *context, Error *error) {
    if (attempt(out, context, error))
        return true;
    evidence_dispose(out);
    *out = evidence_new();
    return attempt(out, context, error);
}

static void start(Scheduler *scheduler, const Job *job, Booking booking) {
    VEC_EACH (other, &scheduler->bookings) {
        if (other->busy && digest_equal(&other->key, &booking.key)) {
            scheduler->obstacles.workers |= bit((size_t)(other - scheduler->bookings.items));
            return;
        }
    }
    if (booking.alone && (scheduler->running || !scheduler->admits_alone))
        return;
    if (!fits(scheduler, &booking) || !book_gpus(&booking, scheduler, job->gpus)) {
        scheduler->obstacles.lacks_room = true;
        return;
    }
    size_t place;
    StartedJob started = {scheduler->runner, job, &booking, ++scheduler->started};
    const Workers *workers = &scheduler->workers;
    if (!workers->start(&place, workers->context, work, &started, &scheduler->error)) {
        scheduler->broken = true;
        return;
    }
    while (scheduler->bookings.count <= place)
        (void)VEC_ADD(&scheduler->arena, &scheduler->bookings);
    scheduler->bookings.items[place] = booking;
    scheduler->running++;
    scheduler->obstacles.workers |= bit(place);
}

static bool look_in(JobOutput *out, Arena *arena, Scheduler *scheduler, const Job *job,
                    const Digest *key, Scope scope) {
    Store *store = &scheduler->runner->stores[scope];
    out->key = *key;
    if (!store_find_evidence(&out->evidence, store, key, &scheduler->error))
        scheduler->broken = true;
    if (out->evidence.facts && !evidence_fault(&out->evidence) && job->suffices &&
        !job->suffices(&out->evidence, job->order))
        evidence_dispose(&out->evidence);
    out->folder = store_artifacts_of(&out->digest, arena, store, &out->evidence);
    return out->evidence.facts != NULL;
}

static bool look_up(JobOutput *out, Arena *arena, Scheduler *scheduler, const Job *job,
                    const Digest *key, Scope scope) {
    return look_in(out, arena, scheduler, job, key, scope) ||
           (scope != SCOPE_CALL && look_in(out, arena, scheduler, job, key, SCOPE_CALL));
}

// What was observed without a sandbox must not pass for what was observed in one.
static Digest key_of(const Scheduler *scheduler, const Job *job, bool retried_alone) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, job->key.hex);
    hasher_add_number(&hasher, scheduler->runner->options.unsandboxed);
    hasher_add_number(&hasher, retried_alone);
    return hasher_finish(&hasher);
}

// A job's evidence is under one of two keys.
void scheduler_add_to_trail(Scheduler *scheduler, const Job *job) {
    if (!scheduler->trail)
        return;
    Digest first = key_of(scheduler, job, false), again = key_of(scheduler, job, true);
    json_put_text(scheduler->trail, first.hex, again.hex);
}

bool scheduler_remembers(Scheduler *scheduler, const Job *job, Scope scope) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(job_output_dispose) JobOutput output = {0};
    Digest key = key_of(scheduler, job, false);
    return look_up(&output, &arena, scheduler, job, &key, scope);
}

bool scheduler_obtain(JobOutput *out, Arena *arena, Scheduler *scheduler, const Job *job,
                      Scope scope) {
    *out = (JobOutput){0};
    scheduler_add_to_trail(scheduler, job);
    Digest first = key_of(scheduler, job, false), again = key_of(scheduler, job, true);
    bool tried = look_up(out, arena, scheduler, job, &first, scope);
    if (tried && (!evidence_contended(&out->evidence) || job->needs_machine_alone))
        return true;
    evidence_dispose(&out->evidence);
    if (look_up(out, arena, scheduler, job, &again, scope))
        return true;
    if (!scheduler->broken)
        start(scheduler, job,
              (Booking){.key = tried ? again : first,
                        .scope = scope,
                        .threads = job->threads,
                        .ranks_per_gpu = job->ranks_per_gpu,
                        .memory = job->memory,
                        .busy = true,
                        .alone = tried || job->needs_machine_alone,
                        .gpus_alone = job->needs_gpus_alone});
    return false;
}

static void record(Scheduler *scheduler, Booking *booking, const Evidence *evidence) {
    bool reusable = !evidence_fault(evidence) && !evidence_contended(evidence);
    Store *store = &scheduler->runner->stores[reusable ? booking->scope : SCOPE_CALL];
    bool defers = scheduler->caller_commits && store == &scheduler->runner->stores[SCOPE_COURSE];
    if ((defers && !store_begin(store, &scheduler->error)) ||
        !store_put_evidence(store, &booking->key, evidence, &scheduler->error))
        scheduler->broken = true;
    booking->busy = false;
    scheduler->running--;
}

uint64_t scheduler_wait(Scheduler *scheduler, double seconds) {
    for (uint64_t finished = 0;;) {
        PoolNews news = scheduler->workers.wait(scheduler->workers.context, finished ? 0 : seconds);
        if (news.event == POOL_INTERRUPTED)
            scheduler->runner->interruption = news.signal;
        if (news.event != POOL_FINISHED)
            return finished;
        record(scheduler, &scheduler->bookings.items[news.place], &news.evidence);
        evidence_dispose(&news.evidence);
        finished |= bit(news.place);
    }
}
