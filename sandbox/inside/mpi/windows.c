// One-sided communication. A window counts as a communicator, whose collectives are its fences and
// its end. MPI_Win_post and MPI_Win_complete count as messages that are no traffic.
#include "mpi/checks.h"

#include <string.h>

enum { WINDOWS_MAX = 16, PARTNERS_MAX = 64 };

typedef enum { FENCE_NONE, FENCE_OPEN, FENCE_USED } FenceState;

// The ranks of an epoch by MPI_Win_start or MPI_Win_post, and the receives of their signals.
typedef struct {
    bool is_open;
    int count;
    int ranks[PARTNERS_MAX];
} Partners;

typedef struct {
    MPI_Win handle;
    uint16_t site, access_site, lock_site;
    FenceState fence;
    bool locks_all;
    int locks;
    bool locked[RECORD_RANKS];
    Partners targets, origins;
} Window;

static Window windows[WINDOWS_MAX];

static MPI_Comm as_comm(MPI_Win handle) {
    return (MPI_Comm)handle;
}

static Window *window_of(MPI_Win handle) {
    for (Window *window = windows; checks_are_on() && window < windows + WINDOWS_MAX; window++)
        if (window->handle == handle && handle)
            return window;
    return NULL;
}

static Operation operation_on(MPI_Win handle, int target) {
    Transfer transfer = transfer_of(OPERATION_SEND, as_comm(handle), target, 0, 0);
    transfer.operation.number = record->communicators[transfer.slot].collectives;
    return transfer.operation;
}

// `size` is negative for a dynamic window.
void window_made(MPI_Win handle, MPI_Comm comm, const void *start, MPI_Aint size, int unit) {
    errors_watch_window(handle);
    Window *window = windows;
    while (window < windows + WINDOWS_MAX && window->handle)
        window++;
    if (window == windows + WINDOWS_MAX)
        record_note_gap(GAP_MESSAGES);
    if (!checks_are_on())
        return;
    *window = (Window){.handle = handle, .site = this_thread.call->site};
    communicator_add_window(as_comm(handle), comm);
    if (size < 0)
        return;
    buffer_check_window(start, (uint64_t)size);
    Operation operation = operation_on(handle, MPI_PROC_NULL);
    LogEntry entry = log_entry(&operation, ROLE_WINDOW, size);
    entry.tag = unit;
    log_add(LOG_COLLECTIVES, entry, NULL);
}

static void report_with(uint16_t other_site, const char *text) {
    Finding finding = finding_at(this_thread.call->site, SEVERITY_ERROR, "%s %s",
                                 site_function(this_thread.call->site), text);
    finding_add_call(&finding, other_site);
    finding_report(&finding);
}

static void check_all_ended(const Window *window) {
    if (window->fence == FENCE_USED)
        report_with(window->access_site,
                    "is called while an access is still pending; end its epoch with MPI_Win_fence");
    else if (window->locks || window->locks_all)
        report_with(window->lock_site, "is called while a lock is still held; unlock it first");
    else if (window->targets.is_open || window->origins.is_open)
        report_with(window->lock_site, "is called while an epoch is still open; end it with "
                                       "MPI_Win_complete or MPI_Win_wait");
}

void windows_report_leaks(void) {
    for (const Window *window = windows; window < windows + WINDOWS_MAX; window++) {
        if (!window->handle)
            continue;
        check_all_ended(window);
        finding_report((Finding[]){
            finding_at(window->site, SEVERITY_UNTIDY,
                       "this window is never freed; call MPI_Win_free before MPI_Finalize")});
    }
}

DECLARE_MODEL(Win_free);
int model_Win_free(MPI_Win *win) {
    Window *window = win ? window_of(*win) : NULL;
    if (window) {
        check_all_ended(window);
        collective_begin(as_comm(*win), ROOT_NONE);
        pending_forget(*win);
        communicator_forget(as_comm(*win));
        window->handle = NULL;
    }
    return PMPI_Win_free(win);
}

DECLARE_MODEL(Win_fence);
int model_Win_fence(int assertion, MPI_Win win) {
    Window *window = window_of(win);
    if (window) {
        if (window->fence == FENCE_USED && assertion & MPI_MODE_NOPRECEDE)
            report_with(window->access_site,
                        "is told MPI_MODE_NOPRECEDE, but it has an access to complete");
        window->fence = assertion & MPI_MODE_NOSUCCEED ? FENCE_NONE : FENCE_OPEN;
        collective_begin(as_comm(win), ROOT_NONE);
        pending_end(win, PEER_ANY, NULL);
        pending_note_news();
    }
    return call_checked(PMPI_Win_fence(assertion, win));
}

static bool is_rank(int rank) {
    return rank >= 0 && rank < RECORD_RANKS;
}

// `rank` is PEER_ANY for all.
static void note_lock(MPI_Win win, int rank, bool locked) {
    Window *window = window_of(win);
    if (!window || (rank != PEER_ANY && !is_rank(rank)))
        return;
    bool *state = rank == PEER_ANY ? &window->locks_all : &window->locked[rank];
    if (locked && window->fence == FENCE_USED)
        check_all_ended(window);
    else if (locked && (*state || window->locks_all))
        report_with(window->lock_site, "is called for a window that this rank has locked already");
    else if (!locked && !*state)
        REPORT(SEVERITY_ERROR, "%s is called without the lock that it is to release",
               site_function(this_thread.call->site));
    window->locks += rank == PEER_ANY ? 0 : locked - *state;
    *state = locked;
    if (locked)
        window->lock_site = this_thread.call->site;
    else
        pending_end(win, rank, NULL);
}

DECLARE_MODEL(Win_lock);
int model_Win_lock(int lock_type, int rank, int assertion, MPI_Win win) {
    note_lock(win, is_rank(rank) ? rank : PEER_NONE, true);
    return call_checked(PMPI_Win_lock(lock_type, rank, assertion, win));
}

DECLARE_MODEL(Win_unlock);
int model_Win_unlock(int rank, MPI_Win win) {
    note_lock(win, is_rank(rank) ? rank : PEER_NONE, false);
    return call_checked(PMPI_Win_unlock(rank, win));
}

DECLARE_MODEL(Win_lock_all);
int model_Win_lock_all(int assertion, MPI_Win win) {
    note_lock(win, PEER_ANY, true);
    return call_checked(PMPI_Win_lock_all(assertion, win));
}

DECLARE_MODEL(Win_unlock_all);
int model_Win_unlock_all(MPI_Win win) {
    note_lock(win, PEER_ANY, false);
    return call_checked(PMPI_Win_unlock_all(win));
}

#define MODEL_FLUSHES(one, all)                                                                    \
    DECLARE_MODEL(one);                                                                            \
    DECLARE_MODEL(all);                                                                            \
    int model_##one(int rank, MPI_Win win) {                                                       \
        pending_end(win, rank, NULL);                                                              \
        return PMPI_##one(rank, win);                                                              \
    }                                                                                              \
    int model_##all(MPI_Win win) {                                                                 \
        pending_end(win, PEER_ANY, NULL);                                                          \
        return PMPI_##all(win);                                                                    \
    }

MODEL_FLUSHES(Win_flush, Win_flush_all)
MODEL_FLUSHES(Win_flush_local, Win_flush_local_all)

static void open_epoch(Window *window, Partners *partners, MPI_Group group) {
    MPI_Group all;
    int local[PARTNERS_MAX];
    window->lock_site = this_thread.call->site;
    *partners = (Partners){.is_open = true};
    if (group && group != MPI_GROUP_NULL)
        PMPI_Group_size(group, &partners->count);
    if (partners->count > PARTNERS_MAX) {
        record_note_gap(GAP_MESSAGES);
        partners->count = 0;
    }
    if (!partners->count)
        return;
    for (int i = 0; i < partners->count; i++)
        local[i] = i;
    PMPI_Win_get_group(window->handle, &all);
    PMPI_Group_translate_ranks(group, partners->count, local, all, partners->ranks);
    PMPI_Group_free(&all);
}

// The receive of a signal has the place of the partner's rank for its request.
static void pass_signals(const Window *window, Partners *partners, OperationKind kind, int tag) {
    for (int i = 0; i < partners->count; i++) {
        Transfer signal = transfer_of(kind, as_comm(window->handle), partners->ranks[i], tag, 0);
        signal.operation.flags = OPERATION_EPOCH;
        record_lock();
        transfer_start(&signal);
        if (kind == OPERATION_RECEIVE)
            request_add(&signal, (MPI_Request[]){(MPI_Request)&partners->ranks[i]});
        record_unlock();
    }
}

static void await_signals(const Partners *partners) {
    record_lock();
    uint64_t number = ++record->header.wait_number;
    for (int i = 0; i < partners->count; i++) {
        int position = request_find((MPI_Request)&partners->ranks[i], NULL);
        if (position >= 0)
            record->requests[position].awaited = number;
    }
    this_thread.call->waiting = WAITS_FOR_ALL_REQUESTS;
    record_unlock();
}

static void close_epoch(Partners *partners) {
    record_lock();
    this_thread.call->waiting = WAITS_FOR_NOTHING;
    for (int i = 0; i < partners->count; i++)
        request_end((MPI_Request)&partners->ranks[i], NULL, &(MPI_Status){0});
    record_unlock();
    *partners = (Partners){0};
}

DECLARE_MODEL(Win_post);
int model_Win_post(MPI_Group group, int assertion, MPI_Win win) {
    Window *window = window_of(win);
    if (window) {
        open_epoch(window, &window->origins, group);
        pass_signals(window, &window->origins, OPERATION_SEND, SIGNAL_POST);
        pass_signals(window, &window->origins, OPERATION_RECEIVE, SIGNAL_COMPLETE);
    }
    return call_checked(PMPI_Win_post(group, assertion, win));
}

DECLARE_MODEL(Win_start);
int model_Win_start(MPI_Group group, int assertion, MPI_Win win) {
    Window *window = window_of(win);
    if (window) {
        open_epoch(window, &window->targets, group);
        pass_signals(window, &window->targets, OPERATION_RECEIVE, SIGNAL_POST);
        await_signals(&window->targets);
    }
    return call_checked(PMPI_Win_start(group, assertion, win));
}

DECLARE_MODEL(Win_complete);
int model_Win_complete(MPI_Win win) {
    Window *window = window_of(win);
    if (window) {
        pending_end(win, PEER_ANY, NULL);
        pass_signals(window, &window->targets, OPERATION_SEND, SIGNAL_COMPLETE);
        await_signals(&window->targets);
    }
    int result = call_checked(PMPI_Win_complete(win));
    if (window)
        close_epoch(&window->targets);
    return result;
}

DECLARE_MODEL(Win_wait);
int model_Win_wait(MPI_Win win) {
    Window *window = window_of(win);
    if (window)
        await_signals(&window->origins);
    int result = call_checked(PMPI_Win_wait(win));
    if (window)
        close_epoch(&window->origins);
    return result;
}

DECLARE_MODEL(Win_test);
int model_Win_test(MPI_Win win, int *flag) {
    int result = call_checked(PMPI_Win_test(win, flag));
    Window *window = window_of(win);
    if (window && *flag)
        close_epoch(&window->origins);
    return result;
}

// Whether a fence's epoch is the one that allows the access.
static bool check_epoch(Window *window, int target) {
    if (window->locks_all || window->locked[target] || window->targets.is_open)
        return false;
    if (window->fence == FENCE_NONE || window->locks) {
        REPORT(SEVERITY_ERROR,
               "%s is called outside an epoch for its target; open one with MPI_Win_fence, "
               "MPI_Win_lock or MPI_Win_start",
               site_function(this_thread.call->site));
        return false;
    }
    window->fence = FENCE_USED;
    window->access_site = this_thread.call->site;
    return true;
}

typedef struct {
    int rank;
    MPI_Aint place;
    int count;
    MPI_Datatype type;
} Target;

static void check_access(MPI_Win win, Role role, Buffer origin, Target target) {
    Window *window = window_of(win);
    if (!window || !is_rank(target.rank))
        return;
    bool by_fence = check_epoch(window, target.rank);
    origin.parts = 1;
    origin.flags = role == ROLE_GET ? USE_WRITES : role == ROLE_ACCUMULATE ? USE_REDUCES : 0;
    buffer_use(&origin);
    pending_hand_over(win, target.rank);
    Operation operation = operation_on(win, target.rank);
    if (!log_has_room(LOG_COLLECTIVES) || operation.peer == PEER_NONE)
        return;
    log_add(LOG_COLLECTIVES, log_entry(&operation, ROLE_ORIGIN, origin.count), origin.type);
    const Datatype *type = datatype_of(target.type);
    LogEntry entry = log_entry(&operation, role, target.count);
    entry.tag = by_fence;
    if (type && type->is_dense && !type->lower && target.place >= 0)
        entry.room = (uint64_t)target.place;
    log_add(LOG_COLLECTIVES, entry, target.type);
}

#define ACCESS_PARAMETERS                                                                          \
    int count, MPI_Datatype type, int rank, MPI_Aint place, int target_count,                      \
        MPI_Datatype target_type
#define ACCESS data, count, type, rank, place, target_count, target_type
#define CHECK_ACCESS(role)                                                                         \
    check_access(win, role, (Buffer){.start = data, .count = count, .type = type},                 \
                 (Target){rank, place, target_count, target_type})

DECLARE_MODEL(Put);
int model_Put(const void *data, ACCESS_PARAMETERS, MPI_Win win) {
    CHECK_ACCESS(ROLE_PUT);
    return call_checked(PMPI_Put(ACCESS, win));
}

DECLARE_MODEL(Get);
int model_Get(void *data, ACCESS_PARAMETERS, MPI_Win win) {
    CHECK_ACCESS(ROLE_GET);
    return call_checked(PMPI_Get(ACCESS, win));
}

DECLARE_MODEL(Accumulate);
int model_Accumulate(const void *data, ACCESS_PARAMETERS, MPI_Op op, MPI_Win win) {
    CHECK_ACCESS(ROLE_ACCUMULATE);
    return call_checked(PMPI_Accumulate(ACCESS, op, win));
}
