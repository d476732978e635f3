// Theory of operation
//
// A JOB is one piece of work in a sandbox, such as a build or a run. Its KEY is a hash of all that
// can change its outcome, and its EVIDENCE is what it leaves behind. Evidence is stored under the
// key, in the store of a SCOPE, which says for how long: this call, the course, or the machine.
//
// An ASKER is a function that wants evidence, such as the one that grades a hand-in. One call of it
// is a STEP. In a step it asks the scheduler for each job that it needs, and never blocks. It gets
// the evidence if that is stored. If not, the scheduler starts the job if it can, and notes the
// OBSTACLE: the job is running, or there is no room for it. The asker returns, and asks again in a
// later step. So there is no list of jobs to be done. Identical jobs run once, and a job that
// nobody wants any more never starts.
//
// A WORKER is a process that does one job. Its PLACE is a number that no other running worker has.
// A BOOKING is the threads, memory and GPUs that its job holds. A job starts if its booking fits
// beside the others, or if nothing else runs. While other askers can fill the cores, a worker may
// do a ROW of one asker's jobs, since a process costs more than all else that a short run needs of
// us. What it has not begun after a second is asked for again, like any job.
//
// The QUEUE (queue.c) holds the askers. A new one waits in the BACKLOG, and is ACTIVE from its
// first step until it is done. Only so many are active at once, which bounds their memory. In a
// TURN, the queue stores the evidence of the jobs that have ended, steps the active askers whose
// obstacle may be gone, and then steps askers from the backlog while there is room.
//
// The server's askers have a RANK instead. They skip the backlog, and each turn steps them in the
// order of their ranks, so room goes to the best one that can use it.
//
// A timed job runs ALONE: it starts when nothing runs and no asker can be made active, and nothing
// starts beside it. A job is CONTENDED if it ran out of time while others held the cores; it is
// then done again alone, under a second key. A FAULT is a failure of ours, not of the hand-in.
// Evidence of a fault or of contention is kept for this call only, so the next call tries again.
//
// Other pargrade processes have schedulers of their own. So a worker first takes a CLAIM (claim.h)
// on its cards and on the cores that it times on, and waits for that if it must.
#include "schedule/scheduler.h"

#include "base/clock.h"
#include "schedule/worker.h"

#include <math.h>
#include <sys/param.h>

// Waiting ranks yield their core, so an untimed run may have many more of them than there are
// cores. Most of a short run on a GPU is spent on the host, and eight ranks keep the
// driver busy. More only make each other slow, until they time out.
enum { THREADS_PER_CORE = 10, RANKS_PER_GPU = 8 };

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
    return scheduler->running < (size_t)scheduler->runner->options.jobs + scheduler->extra_room &&
           !scheduler->failed && !scheduler->holds_back;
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

static const Booking *booking_with(const Scheduler *scheduler, const Digest *key) {
    VEC_EACH (booking, &scheduler->bookings)
        for (size_t i = 0; booking->busy && i < booking->count; i++)
            if (digest_equal(&booking->keys[i], key))
                return booking;
    return NULL;
}

// There is a job for each of the booking's keys.
static void start(Scheduler *scheduler, const Job *jobs, Booking booking) {
    const Booking *other = booking_with(scheduler, booking.keys);
    if (other) {
        scheduler->obstacles.workers |= bit((size_t)(other - scheduler->bookings.items));
        return;
    }
    if (booking.alone && (scheduler->running || !scheduler->may_start_alone)) {
        scheduler->obstacles.needs_solitude = true;
        return;
    }
    if (!fits(scheduler, &booking) || !book_gpus(&booking, scheduler, jobs->gpus)) {
        scheduler->obstacles.lacks_room = true;
        return;
    }
    size_t place;
    booking.busy = true;
    booking.patron = scheduler->patron;
    booking.started = clock_seconds();
    Assignment assignment = {scheduler->runner, jobs, &booking, ++scheduler->started};
    const Workers *workers = &scheduler->workers;
    if (!workers->start(&place, workers->context, worker_perform, &assignment, &scheduler->error)) {
        scheduler->failed = true;
        return;
    }
    while (scheduler->bookings.count <= place)
        (void)VEC_ADD(&scheduler->arena, &scheduler->bookings);
    scheduler->bookings.items[place] = booking;
    scheduler->running++;
    scheduler->obstacles.workers |= bit(place);
}

static bool find_in_scope(JobOutput *out, Arena *arena, Scheduler *scheduler, const Job *job,
                          const Digest *key, Scope scope) {
    Store *store = &scheduler->runner->stores[scope];
    out->key = *key;
    if (!store_find_evidence(&out->evidence, store, key, &scheduler->error))
        scheduler->failed = true;
    if (out->evidence.facts && !evidence_fault(&out->evidence) && job->suffices &&
        !job->suffices(&out->evidence, job->order))
        evidence_dispose(&out->evidence);
    out->folder = store_artifacts_of(&out->digest, arena, store, &out->evidence);
    return out->evidence.facts != NULL;
}

static bool find_evidence(JobOutput *out, Arena *arena, Scheduler *scheduler, const Job *job,
                          const Digest *key, Scope scope) {
    return find_in_scope(out, arena, scheduler, job, key, scope) ||
           (scope != SCOPE_CALL && find_in_scope(out, arena, scheduler, job, key, SCOPE_CALL));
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
    return find_evidence(&output, &arena, scheduler, job, &key, scope);
}

bool scheduler_obtain(JobOutput *out, Arena *arena, Scheduler *scheduler, const Job *job,
                      Scope scope) {
    *out = (JobOutput){0};
    scheduler_add_to_trail(scheduler, job);
    Digest first = key_of(scheduler, job, false), again = key_of(scheduler, job, true);
    bool tried = find_evidence(out, arena, scheduler, job, &first, scope);
    if (tried && (!evidence_contended(&out->evidence) || job->needs_machine_alone))
        return true;
    evidence_dispose(&out->evidence);
    if (find_evidence(out, arena, scheduler, job, &again, scope))
        return true;
    if (!scheduler->failed)
        start(scheduler, job,
              (Booking){.keys = {tried ? again : first},
                        .count = 1,
                        .scope = scope,
                        .threads = job->threads,
                        .ranks_per_gpu = job->ranks_per_gpu,
                        .memory = job->memory,
                        .alone = tried || job->needs_machine_alone,
                        .gpus_alone = job->needs_gpus_alone});
    return false;
}

void scheduler_start_row(Scheduler *scheduler, const Job *jobs, size_t count, Scope scope) {
    Booking booking = {.scope = scope};
    for (const Job *job = jobs; job < jobs + count && booking.count < LONGEST_ROW; job++) {
        Digest key = key_of(scheduler, job, false);
        if (booking_with(scheduler, &key) || scheduler_remembers(scheduler, job, scope))
            break;
        booking.keys[booking.count++] = key;
        booking.threads = MAX(booking.threads, job->threads);
        booking.memory = MAX(booking.memory, job->memory);
    }
    if (booking.count > 1 && fits(scheduler, &booking))
        start(scheduler, jobs, booking);
}

static void note_time(const Booking *booking) {
    const double weight = 0.1;
    double *usual = booking->patron.usual_seconds, seconds = clock_seconds() - booking->started;
    if (usual)
        *usual = *usual > 0 ? pow(*usual, 1 - weight) * pow(seconds, weight) : seconds;
}

static bool keep_outcome(Scheduler *scheduler, const Digest *key, Scope scope,
                         const JobOutcome *outcome) {
    Store *store = &scheduler->runner->stores[outcome->is_reusable ? scope : SCOPE_CALL];
    bool defers = scheduler->defers_commit && store == &scheduler->runner->stores[SCOPE_COURSE];
    return (!defers || store_begin(store, &scheduler->error)) &&
           store_put_sealed(store, key, outcome->facts, outcome->data, &scheduler->error);
}

static bool keep_all(Scheduler *scheduler, const Booking *booking, const Evidence *handed_back) {
    SCOPED(arena_dispose) Arena arena = {0};
    JobOutcome outcome;
    // The worker has died. In a row, nobody knows in which job, so each is done again by itself.
    if (evidence_fault(handed_back))
        return booking->count > 1 ||
               store_put_evidence(&scheduler->runner->stores[SCOPE_CALL], booking->keys,
                                  handed_back, &scheduler->error);
    for (size_t i = 0; worker_outcome_of(&outcome, &arena, handed_back, i); i++)
        if (!keep_outcome(scheduler, &booking->keys[i], booking->scope, &outcome))
            return false;
    return true;
}

static void end_booking(Scheduler *scheduler, Booking *booking, const Evidence *handed_back) {
    if (!keep_all(scheduler, booking, handed_back))
        scheduler->failed = true;
    note_time(booking);
    booking->busy = false;
    scheduler->running--;
}

void scheduler_stop(Scheduler *scheduler, Booking *booking) {
    size_t place = (size_t)(booking - scheduler->bookings.items);
    pool_stop(&scheduler->pool, place);
    booking->busy = false;
    scheduler->running--;
    scheduler->stopped |= bit(place);
}

uint64_t scheduler_wait(Scheduler *scheduler, double seconds) {
    uint64_t finished = scheduler->stopped;
    for (scheduler->stopped = 0;;) {
        PoolNews news = scheduler->workers.wait(scheduler->workers.context, finished ? 0 : seconds);
        if (news.event == POOL_INTERRUPTED)
            scheduler->runner->interruption = news.signal;
        if (news.event != POOL_FINISHED)
            return finished;
        end_booking(scheduler, &scheduler->bookings.items[news.place], &news.evidence);
        evidence_dispose(&news.evidence);
        finished |= bit(news.place);
    }
}
