// Finds a job's evidence, or starts the job when the cores, memory and GPUs that it needs are free.
// scheduler.c begins with the theory of operation.
#ifndef SCHEDULE_SCHEDULER_H
#define SCHEDULE_SCHEDULER_H

#include "execute/job.h"
#include "schedule/pool.h"
#include "schedule/runner.h"

// What stands between an asker and its evidence.
typedef struct {
    uint64_t workers;    // busy with its jobs: bit (place mod 64)
    bool needs_solitude; // a job waits until nothing else runs
    bool lacks_room;     // a job did not fit beside the others
} Obstacles;

// On whose behalf a job is started. Either may be NULL.
typedef struct {
    const void *asker;
    double *usual_seconds; // a running geometric mean, which the job's time goes into; 0 at first
} Patron;

enum { LONGEST_ROW = 12, MAX_GPUS = 64 };

typedef struct {
    Digest keys[LONGEST_ROW]; // of its job, or of the jobs in its row
    size_t count;
    Scope scope;
    int threads, ranks_per_gpu;
    size_t memory;
    uint64_t gpus; // a bit for each that it was assigned
    bool busy, alone, gpus_alone;
    Patron patron;
    double started; // by clock_seconds
} Booking;

// What does the jobs. The two functions are like pool_start and pool_wait.
typedef struct {
    bool (*start)(size_t *place, void *context, Work *work, const void *job, Error *error);
    PoolNews (*wait)(void *context, double seconds);
    void *context;
} Workers;

typedef struct {
    Arena arena;
    Runner *runner;
    Workers workers;
    Pool pool;             // unless the caller has brought other workers
    VEC(Booking) bookings; // by the worker's place
    Obstacles obstacles;   // met in the present step
    bool may_start_alone;  // set by the queue when there is nothing else to do
    bool is_crowded;       // set by the queue while its backlog could keep every core busy
    json_t *trail;         // if set, gets each job asked for: {its key: its key when tried alone}
    bool defers_commit;    // the course's evidence is committed when the turn ends
    Patron patron;         // of the present step
    size_t extra_room;     // for so many jobs beyond the runner's number
    bool holds_back;       // no job starts, since an asker of a better rank waits to be alone
    uint64_t stopped;      // the bits of the workers that were, since the last wait
    size_t started, running;
    bool failed; // a store or a fork did, which ends the work
    Error error;
} Scheduler;

// Evidence with the folder of the files that came with it, if any did.
typedef struct {
    Evidence evidence;
    const char *folder;
    Digest digest;
    Digest key; // under which the evidence is stored
} JobOutput;

// `workers` is NULL for processes on this machine. The scheduler must stay where it is.
void scheduler_init(Scheduler *scheduler, Runner *runner, const Workers *workers);
void scheduler_dispose(Scheduler *scheduler);
void job_output_dispose(JobOutput *output);

// False until the evidence is there. A timeout under contention is first tried again alone.
bool scheduler_obtain(JobOutput *out, Arena *arena, Scheduler *scheduler, const Job *job,
                      Scope scope);
// Starts one worker for jobs that the asker is about to ask for, or does nothing if they do not fit
// or the first is done. It is for a crowded scheduler, and for jobs without GPUs that are not
// timed.
void scheduler_start_row(Scheduler *scheduler, const Job *jobs, size_t count, Scope scope);
// For an asker that remembers what it obtained for the job before.
void scheduler_add_to_trail(Scheduler *scheduler, const Job *job);
// Whether the job has been done before. It starts nothing.
bool scheduler_remembers(Scheduler *scheduler, const Job *job, Scope scope);
bool scheduler_has_room(const Scheduler *scheduler);

// Kills a job, which starts again when it is next asked for.
void scheduler_stop(Scheduler *scheduler, Booking *booking);

// Stores what finishes within `seconds`. Returns the bits of the workers that did.
uint64_t scheduler_wait(Scheduler *scheduler, double seconds);

#endif
