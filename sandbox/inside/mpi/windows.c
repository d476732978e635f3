// Follows windows and their epochs.
#include "mpi/windows.h"

#include <string.h>

Window windows[WINDOWS_MAX];

static MPI_Comm as_comm(MPI_Win handle) {
    return (MPI_Comm)handle;
}

Window *window_of(MPI_Win handle) {
    for (Window *window = windows; calls_are_in_order() && window < windows + WINDOWS_MAX; window++)
        if (window->handle == handle && handle)
            return window;
    return NULL;
}

Operation window_operation(const Window *window, int target) {
    Transfer transfer = transfer_of(OPERATION_SEND, as_comm(window->handle), target, 0, 0);
    transfer.operation.number = record->communicators[transfer.slot].collectives;
    return transfer.operation;
}

// `size` is negative for a dynamic window.
void window_made(MPI_Win handle, MPI_Comm comm, const void *start, const void *allocated,
                 MPI_Aint size, int unit) {
    errors_watch_window(handle);
    Window *window = windows;
    while (window < windows + WINDOWS_MAX && window->handle)
        window++;
    if (window == windows + WINDOWS_MAX)
        record_note_gap(GAP_MESSAGES);
    if (!calls_are_in_order())
        return;
    *window = (Window){.handle = handle, .site = this_thread.call->site};
    communicator_add_window(as_comm(handle), comm);
    if (size < 0)
        return;
    uint64_t room;
    MPI_Datatype type = buffer_check_window(&room, start, (uint64_t)size);
    if (allocated)
        memcpy(&start, allocated, sizeof start);
    else if (!start && size)
        REPORT(SEVERITY_ERROR, "the window has %lld bytes, but its buffer is NULL",
               (long long)size);
    window->is_allocated = allocated;
    window->memory = (Span){(uintptr_t)start, start ? (uintptr_t)start + (uintptr_t)size : 0};
    Operation operation = window_operation(window, MPI_PROC_NULL);
    LogEntry entry = log_entry(&operation, ROLE_WINDOW, size);
    entry.tag = unit;
    entry.room = room;
    log_add(LOG_COLLECTIVES, entry, type);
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
    for (Window *window = windows; window < windows + WINDOWS_MAX; window++) {
        if (!window_of(window->handle))
            continue;
        check_all_ended(window);
        finding_report((Finding[]){
            finding_at(window->site, SEVERITY_UNTIDY,
                       "this window is never freed; call MPI_Win_free before MPI_Finalize")});
        window->handle = NULL;
    }
}

void windows_check_free(Span block) {
    for (Window *window = windows; window < windows + WINDOWS_MAX; window++) {
        if (!window->handle || window->memory.start - block.start >= block.end - block.start ||
            !calls_are_in_order())
            continue;
        if (scouting)
            scout_stop();
        Finding finding = finding_at(window->site, SEVERITY_REMARK,
                                     "the memory of a window is freed before MPI_Win_free");
        frames_collect(&finding.frames);
        finding_add_call(&finding, window->site);
        finding_report(&finding);
        window->memory = (Span){0};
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

static void check_memory_is_there(Window *window) {
    if (!stack_has_left(window->memory.start))
        return;
    window->memory = (Span){0};
    finding_report((Finding[]){finding_at(
        window->site, SEVERITY_SUSPECT,
        "the buffer of this window is a variable of a function that returns while it is in use")});
}

DECLARE_MODEL(Win_fence);
int model_Win_fence(int assertion, MPI_Win win) {
    Window *window = window_of(win);
    if (window) {
        if (window->fence == FENCE_USED && assertion & MPI_MODE_NOPRECEDE)
            report_with(window->access_site,
                        "is told MPI_MODE_NOPRECEDE, but it has an access to complete");
        check_memory_is_there(window);
        window->fence = assertion & MPI_MODE_NOSUCCEED ? FENCE_NONE : FENCE_OPEN;
        collective_begin(as_comm(win), ROOT_NONE);
        pending_end(win, PEER_ANY, NULL);
        clock_note_news();
        window->news_at_fence = rank_clock.news;
    }
    return call_checked(PMPI_Win_fence(assertion, win));
}

static bool is_rank(int rank) {
    return rank >= 0 && rank < RECORD_RANKS;
}

// `rank` is PEER_ANY for all. Returns the window if the lock is followed.
static Window *note_lock(MPI_Win win, int rank, bool locked) {
    Window *window = window_of(win);
    if (!window || (rank != PEER_ANY && !is_rank(rank)))
        return NULL;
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
    window->locks_exclusively &= window->locks > 0;
    if (locked)
        window->lock_site = this_thread.call->site;
    else
        pending_end(win, rank, NULL);
    return window;
}

// A lock that is held stands among the requests, with its flag's place for a handle.
static MPI_Request lock_handle(Window *window, int rank) {
    return (MPI_Request)(rank == PEER_ANY ? &window->locks_all : &window->locked[rank]);
}

static void begin_locking(MPI_Win win, int rank, bool is_exclusive, int assertion) {
    note_choice();
    if (is_exclusive)
        clock_note_news();
    Window *window = note_lock(win, rank, true);
    if (window)
        window->locks_exclusively |= is_exclusive;
    if (!window || assertion & MPI_MODE_NOCHECK)
        return;
    Transfer lock = transfer_of(OPERATION_LOCK, as_comm(win),
                                rank == PEER_ANY ? MPI_ANY_SOURCE : rank, is_exclusive, 0);
    lock.operation.flags = OPERATION_EPOCH;
    record_lock();
    call_wait_for(&lock.operation);
    record_unlock();
}

static int end_locking(int result, MPI_Win win, int rank) {
    Window *window = window_of(win);
    if (call_checked(result) != MPI_SUCCESS || !window || !this_thread.call->operation_count)
        return result;
    record_lock();
    this_thread.call->waiting = WAITS_FOR_NOTHING;
    request_add(&(Transfer){.operation = this_thread.call->operations[0]},
                (MPI_Request[]){lock_handle(window, rank)});
    record_unlock();
    return result;
}

static void begin_unlocking(MPI_Win win, int rank) {
    Window *window = note_lock(win, rank, false);
    clock_note_news();
    record_lock();
    if (window)
        request_end(lock_handle(window, rank), NULL, NULL, true);
    record_unlock();
}

DECLARE_MODEL(Win_lock);
int model_Win_lock(int lock_type, int rank, int assertion, MPI_Win win) {
    begin_locking(win, is_rank(rank) ? rank : PEER_NONE, lock_type == MPI_LOCK_EXCLUSIVE,
                  assertion);
    return end_locking(PMPI_Win_lock(lock_type, rank, assertion, win), win, rank);
}

DECLARE_MODEL(Win_unlock);
int model_Win_unlock(int rank, MPI_Win win) {
    begin_unlocking(win, is_rank(rank) ? rank : PEER_NONE);
    return call_checked(PMPI_Win_unlock(rank, win));
}

DECLARE_MODEL(Win_lock_all);
int model_Win_lock_all(int assertion, MPI_Win win) {
    begin_locking(win, PEER_ANY, false, assertion);
    return end_locking(PMPI_Win_lock_all(assertion, win), win, PEER_ANY);
}

DECLARE_MODEL(Win_unlock_all);
int model_Win_unlock_all(MPI_Win win) {
    begin_unlocking(win, PEER_ANY);
    return call_checked(PMPI_Win_unlock_all(win));
}

static void note_flush(MPI_Win win, int rank) {
    pending_end(win, rank, NULL);
    clock_note_news();
}

#define MODEL_FLUSHES(one, all)                                                                    \
    DECLARE_MODEL(one);                                                                            \
    DECLARE_MODEL(all);                                                                            \
    int model_##one(int rank, MPI_Win win) {                                                       \
        note_flush(win, rank);                                                                     \
        return PMPI_##one(rank, win);                                                              \
    }                                                                                              \
    int model_##all(MPI_Win win) {                                                                 \
        note_flush(win, PEER_ANY);                                                                 \
        return PMPI_##all(win);                                                                    \
    }

MODEL_FLUSHES(Win_flush, Win_flush_all)
MODEL_FLUSHES(Win_flush_local, Win_flush_local_all)

static void open_epoch(Window *window, Partners *partners, MPI_Group group) {
    MPI_Group all;
    int local[PARTNERS_MAX];
    clock_note_news();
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
        request_end((MPI_Request)&partners->ranks[i], NULL, &(MPI_Status){0}, true);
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
    note_choice();
    int result = call_checked(PMPI_Win_test(win, flag));
    Window *window = window_of(win);
    if (window && *flag)
        close_epoch(&window->origins);
    return result;
}
