#include "gpu/observer.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { TICK_MICROSECONDS = 100000, REMARKS_MAX = 200 };
// NCCL buffers small messages, so work whose partner is absent may still finish: it gets this long.
static const double SECONDS_TO_DEADLOCK = 2, SECONDS_TO_MENTION = 0.3;

// The call that the program is in.
typedef struct {
    const Function *function; // NULL if none
    const struct Member *member;
    const void *stream;
    uint64_t first_serial;
    double since;
    int device;
    bool to_host;
} Wait;

static Wait present;

void watch_enter(const Call *call) {
    Role role = call->function->role;
    bool for_device = role == ROLE_SYNCHRONIZES_DEVICE || role == ROLE_FREES || role == ROLE_COPIES;
    Wait wait = {.function = call->function,
                 .member = nccl_member(call->communicator),
                 .stream = call->stream,
                 .first_serial = nccl_first_serial(),
                 .since = seconds_now(),
                 .device = for_device && board_version() ? current_device() : -1,
                 .to_host = call->direction == COPY_TO_HOST};
    observer_lock();
    present = wait;
    observer_unlock();
}

void watch_leave(void) {
    observer_lock();
    present.function = NULL;
    board_set_stuck(0, 0);
    observer_unlock();
}

static bool lacks_a_rank(const Work *work, const void *context) {
    (void)context;
    return work->operation.member && board_attendance(&work->operation).absent;
}

// Whether the call cannot return before the work is done.
static bool waits_for(const Wait *wait, const Work *work) {
    bool same_stream = wait->stream == work->stream;
    switch (wait->function->role) {
    case ROLE_SYNCHRONIZES_DEVICE:
    case ROLE_FREES:
        return wait->device == work->device;
    case ROLE_SYNCHRONIZES_STREAM:
        return same_stream;
    case ROLE_COPIES_ASYNC:
        return same_stream && wait->to_host;
    case ROLE_COPIES:
        return wait->to_host && !wait->stream && wait->device == work->device &&
               work->blocks_default_stream;
    case ROLE_LEAVES:
        return wait->member == work->operation.member;
    default:
        return wait->function->is_nccl && work->serial >= wait->first_serial;
    }
}

static bool holds_up(const Work *work, const void *wait) {
    return lacks_a_rank(work, NULL) && waits_for(wait, work);
}

static void add_ranks(Text *text, Ranks ranks) {
    text_add(text, ranks & (ranks - 1) ? "ranks " : "rank ");
    for (int rank = 0; rank < RANKS_MAX; rank++) {
        if (!(ranks >> rank & 1))
            continue;
        text_add_number(text, (uint64_t)rank, 10);
        text_add(text, ranks >> rank >> 1 ? ", " : "");
    }
}

static void describe_absence(Text *text, const Work *work, const char *verdict) {
    Attendance attendance = board_attendance(&work->operation);
    Role role = work->operation.role;
    text_add(text, work->site->function->name);
    text_add(text, verdict);
    text_add(text, ": ");
    add_ranks(text, attendance.arrived);
    text_add(text, " arrived");
    if (!attendance.absent)
        return;
    text_add(text, "; ");
    add_ranks(text, attendance.absent);
    text_add(text, role == ROLE_SENDS      ? " did not call ncclRecv"
                   : role == ROLE_RECEIVES ? " did not call ncclSend"
                                           : " did not");
    for (int rank = 0; verdict[0] && rank < RANKS_MAX; rank++) {
        const char *excuse =
            attendance.absent >> rank & 1 ? board_excuse(&work->operation, rank) : NULL;
        if (!excuse)
            continue;
        text_add(text, "; ");
        add_ranks(text, (Ranks)1 << rank);
        text_add(text, " ");
        text_add(text, excuse);
    }
}

// A signal, because the grader then stops the other ranks at once.
static void stop_on_deadlock(const Work *work) {
    Text text = {0}, event;
    describe_absence(&text, work, " can never complete");
    event_begin(&event, "finding");
    event_put_text(&event, "verdict", "deadlock");
    event_put_text(&event, "text", text.data);
    event_put_frames(&event, &work->site->frames);
    event_send(&event);
    kill(getpid(), SIGKILL);
}

static bool lacks_a_rank_for_good(const Work *work, const void *context) {
    (void)context;
    return work->operation.member && board_attendance(&work->operation).gone;
}

void watch_explain_failure(void) {
    Work work;
    if (work_find_unfinished(&work, lacks_a_rank_for_good, NULL))
        stop_on_deadlock(&work);
}

static void look_for_deadlock(const Wait *wait) {
    uint64_t version = board_version();
    Work work;
    if (program_has_threads() || !work_find_unfinished(&work, holds_up, wait))
        return;
    Attendance attendance = board_attendance(&work.operation);
    observer_lock();
    bool still_there = present.function && present.since == wait->since;
    if (still_there)
        board_set_stuck(attendance.processes, version);
    observer_unlock();
    if (still_there && (attendance.gone || board_is_deadlocked()))
        stop_on_deadlock(&work);
}

// Leaves the text empty if there is nothing to say.
static const Site *describe_wait(Text *text, const Wait *wait, bool is_long) {
    static uint64_t lacking_before;
    Work work;
    bool lacking = work_find_unfinished(&work, lacks_a_rank, NULL);
    bool lacks_still = lacking && work.serial == lacking_before;
    lacking_before = lacking ? work.serial : 0;
    if (!lacks_still && !(is_long && work_find_unfinished(&work, NULL, NULL)))
        return NULL;
    if (work.operation.member) {
        describe_absence(text, &work, "");
    } else {
        text_add(text, "the kernel launched here has not finished; the host waits in ");
        text_add(text, wait->function->name);
    }
    return work.site;
}

static void *watch(void *unused) {
    (void)unused;
    static Text said;
    const Site *said_at = NULL;
    for (int remarks = 0;; usleep(TICK_MICROSECONDS)) {
        observer_lock();
        Wait wait = present;
        observer_unlock();
        double seconds = wait.function ? seconds_now() - wait.since : 0;
        Text text = {0};
        const Site *site = describe_wait(&text, &wait, seconds >= SECONDS_TO_MENTION);
        if ((site != said_at || strcmp(text.data, said.data) != 0) &&
            (!site || remarks++ < REMARKS_MAX)) {
            report(site ? "waiting" : "resumed", site, text.data);
            said = text;
            said_at = site;
        }
        if (seconds >= SECONDS_TO_DEADLOCK)
            look_for_deadlock(&wait);
    }
    return NULL;
}

void watch_start(void) {
    static atomic_bool started;
    if (atomic_exchange(&started, true))
        return;
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
}
