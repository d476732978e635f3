#include "execute/supervise.h"

#include "base/clock.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

enum { MAX_ENDING_SIZE = 256, MAX_PATH = 64 };

// What the other ranks get, to finish what they are printing, after one crashed or walked out.
static const double GRACE_AFTER_CRASH = 0.05, GRACE_AFTER_EARLY_EXIT = 1;
// The first worker to end may only have lost a peer whose own ending is not on record yet.
static const double GRACE_AFTER_WORKER_FAILED = 0.5;
static const double EARLY_EXIT_CHECK_INTERVAL = 0.25;
static const double SHORTEST_CALM_PAUSE = 0.05, LONGEST_CALM_PAUSE = 0.25;

json_t *read_rank_ending(Sandbox *sandbox, int rank) {
    char path[MAX_PATH];
    snprintf(path, sizeof path, "probe/rank-%d.end", rank);
    SCOPED(buf_dispose) Buf text = {0};
    if (sandbox_get(&text, sandbox, path, MAX_ENDING_SIZE) != SANDBOX_FILE_READ)
        return NULL;
    SCOPED(json_dispose) json_t *record = json_loadb(buf_text(&text), text.size, 0, NULL);
    const char *kind = json_object_get(record, "signal") ? "signal" : "status";
    if (!json_is_integer(json_object_get(record, kind)))
        return NULL;
    return json_pack("{sIsf}", kind, (json_int_t)(json_get_integer(record, kind) & 0xFF), "time",
                     json_get_number(record, "time"));
}

static int open_record(void *sandbox, int rank) {
    char path[MAX_PATH];
    snprintf(path, sizeof path, "probe/rank-%d", rank);
    return sandbox_open(sandbox, path);
}

// A rank that ended without MPI_Finalize leaves those that use MPI waiting for ever.
static bool someone_left_early(const Supervisor *supervisor) {
    SCOPED(json_dispose) json_t *report = probe_report(&supervisor->records, supervisor->deadlock);
    bool left = false, waiting = false;
    for (int rank = 0; rank < supervisor->ranks; rank++) {
        SCOPED(json_dispose) json_t *ending = read_rank_ending(supervisor->sandbox, rank);
        const json_t *record = json_array_get(json_object_get(report, "ranks"), (size_t)rank);
        // A rank that ended since may have finalized after the report was taken.
        bool ended_before = ending && json_get_number(ending, "time") < supervisor->next_check;
        left = left || (ended_before && !json_get_bool(record, "finalized"));
        waiting = waiting || (!ending && json_get_bool(record, "init_entered"));
    }
    return left && waiting;
}

static void stop_within(Supervisor *supervisor, double deadline) {
    if (supervisor->stop_at == 0 || deadline < supervisor->stop_at)
        supervisor->stop_at = deadline;
}

// A rank that aborts, or meets an MPI error, ends alone. One that is still at work may be about to
// say why.
static void stop_after_mpi_failure(Supervisor *supervisor, double now) {
    bool failed = false, at_work = false;
    for (int rank = 0; rank < supervisor->ranks; rank++) {
        SCOPED(json_dispose) json_t *ending = read_rank_ending(supervisor->sandbox, rank);
        failed = failed || (ending && probe_has_failed(&supervisor->records, rank));
        at_work = at_work || (!ending && !probe_is_waiting(&supervisor->records, rank));
    }
    if (failed)
        stop_within(supervisor, now + (at_work ? GRACE_AFTER_EARLY_EXIT : GRACE_AFTER_CRASH));
}

static bool is_over(Supervisor *supervisor, double now) {
    Sandbox *sandbox = supervisor->sandbox;
    int ended = 0;
    for (int rank = 0; rank < supervisor->ranks; rank++) {
        SCOPED(json_dispose) json_t *ending = read_rank_ending(sandbox, rank);
        ended += ending != NULL;
        if (json_object_get(ending, "signal"))
            stop_within(supervisor, now + GRACE_AFTER_CRASH);
        if (supervisor->ends_on_failure && json_get_integer(ending, "status"))
            stop_within(supervisor, now + GRACE_AFTER_WORKER_FAILED);
    }
    if (ended == supervisor->ranks || (supervisor->stop_at > 0 && now >= supervisor->stop_at))
        return true;
    if (!supervisor->deadlock)
        return false;
    if (ended)
        stop_after_mpi_failure(supervisor, now);
    if (ended && now >= supervisor->next_check) {
        if (supervisor->next_check > 0 && someone_left_early(supervisor))
            stop_within(supervisor, now + GRACE_AFTER_EARLY_EXIT);
        supervisor->next_check = now + EARLY_EXIT_CHECK_INTERVAL;
    }
    return deadlock_watch_poll(supervisor->deadlock, now);
}

// The last rank to end ends the command, so looking often serves only a run that is in trouble.
static bool should_stop(double *pause, Sandbox *sandbox, void *context) {
    Supervisor *supervisor = context;
    feed_attend(supervisor->feed, sandbox);
    double now = clock_seconds();
    bool stops = is_over(supervisor, now);
    if (!supervisor->feed->pipe && supervisor->stop_at == 0 &&
        !(supervisor->deadlock && deadlock_watch_suspects(supervisor->deadlock)))
        *pause =
            fmax(SHORTEST_CALM_PAUSE, fmin((now - supervisor->began) / 10, LONGEST_CALM_PAUSE));
    return stops;
}

bool supervisor_ends_on_failure(const RunOrder *order) {
    return order->ranks > 1 && !order->may_fail && !toolchain_has(order->toolchain, "mpi");
}

void supervisor_init(Supervisor *supervisor, SandboxCommand *command, const Box *box,
                     const RunOrder *order, Feed *feed) {
    *supervisor = (Supervisor){
        .sandbox = box->sandbox,
        .feed = feed,
        .began = clock_seconds(),
        .ranks = order->ranks,
        .ends_on_failure = supervisor_ends_on_failure(order),
        .records = {order->ranks, open_record, box->sandbox, order->synchronous_sends}};
    command->watch = should_stop;
    command->watch_context = supervisor;
    // The witness answers this one with the line that its rank is on.
    command->parting_signal = SIGRTMIN + 3;
    if (toolchain_has(order->toolchain, "mpi"))
        supervisor->deadlock = deadlock_watch_new(&supervisor->records);
}

void supervisor_dispose(Supervisor *supervisor) {
    if (supervisor->deadlock)
        deadlock_watch_dispose(&supervisor->deadlock);
}
