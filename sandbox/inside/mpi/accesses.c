// Checks one-sided accesses against their epochs, and logs which bytes of a window they reach.
#include "mpi/windows.h"

static bool is_among(const Partners *partners, int rank) {
    for (int i = 0; i < partners->count; i++)
        if (partners->ranks[i] == rank)
            return true;
    return false;
}

// Whether a fence's epoch is the one that allows the access.
static bool check_epoch(Window *window, int target) {
    if (window->locks_all || window->locked[target] || is_among(&window->targets, target))
        return false;
    if (window->fence == FENCE_NONE || window->locks || window->targets.is_open) {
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

static bool is_quiet(const Window *window) {
    return rank_clock.is_quiet && !window->locks_exclusively;
}

static void set_epoch(LogEntry *entry, const Window *window, Epoch epoch) {
    entry->has_heard = epoch == EPOCH_FENCE && rank_clock.news != window->news_at_fence;
    entry->tag = (int32_t)(epoch == EPOCH_QUIET && !is_quiet(window) ? EPOCH_UNKNOWN : epoch);
    if (entry->tag == EPOCH_QUIET)
        entry->number = rank_clock.era;
}

typedef struct {
    int rank;
    MPI_Aint place;
    int count;
    MPI_Datatype type;
} Target;

static void log_access(const Window *window, Role role, Epoch epoch, Buffer origin, Target target) {
    Operation operation = window_operation(window, target.rank);
    if (!log_has_room(LOG_COLLECTIVES) || operation.peer == PEER_NONE)
        return;
    log_add(LOG_COLLECTIVES, log_entry(&operation, ROLE_ORIGIN, origin.count), origin.type);
    const Datatype *type = datatype_of(target.type);
    LogEntry entry = log_entry(&operation, role, target.count);
    set_epoch(&entry, window, epoch);
    if (type && type->is_dense && !type->lower && target.place >= 0)
        entry.room = (uint64_t)target.place;
    log_add(LOG_COLLECTIVES, entry, target.type);
}

// The buffers of a call with a request are free again when that ends, so they are not followed.
static void check_access(MPI_Win win, Role role, Buffer origin, Target target, bool has_request) {
    Window *window = window_of(win);
    if (!window || target.rank < 0 || target.rank >= RECORD_RANKS)
        return;
    Epoch epoch = check_epoch(window, target.rank) ? EPOCH_FENCE : EPOCH_QUIET;
    const Datatype *type = datatype_of(origin.type);
    if (!origin.start && origin.count > 0 && type && type->is_named)
        REPORT(SEVERITY_ERROR, "the buffer of %s is NULL", site_function(this_thread.call->site));
    origin.parts = 1;
    buffer_use(&origin);
    if (!has_request)
        pending_hand_over(win, target.rank);
    log_access(window, role, epoch, origin, target);
    if (has_request)
        clock_note_news();
}

#define ACCESS_PARAMETERS                                                                          \
    int count, MPI_Datatype type, int rank, MPI_Aint place, int target_count,                      \
        MPI_Datatype target_type
#define ACCESS data, count, type, rank, place, target_count, target_type
#define CHECK_ACCESS(role, use, has_request)                                                       \
    check_access(win, role, (Buffer){.start = data, .count = count, .type = type, .flags = (use)}, \
                 (Target){rank, place, target_count, target_type}, has_request)

DECLARE_MODEL(Put);
int model_Put(const void *data, ACCESS_PARAMETERS, MPI_Win win) {
    CHECK_ACCESS(ROLE_PUT, 0, false);
    return call_checked(PMPI_Put(ACCESS, win));
}

DECLARE_MODEL(Rput);
int model_Rput(const void *data, ACCESS_PARAMETERS, MPI_Win win, MPI_Request *request) {
    CHECK_ACCESS(ROLE_PUT, 0, true);
    return call_checked(PMPI_Rput(ACCESS, win, request));
}

DECLARE_MODEL(Get);
int model_Get(void *data, ACCESS_PARAMETERS, MPI_Win win) {
    CHECK_ACCESS(ROLE_GET, USE_WRITES, false);
    return call_checked(PMPI_Get(ACCESS, win));
}

DECLARE_MODEL(Rget);
int model_Rget(void *data, ACCESS_PARAMETERS, MPI_Win win, MPI_Request *request) {
    CHECK_ACCESS(ROLE_GET, USE_WRITES, true);
    return call_checked(PMPI_Rget(ACCESS, win, request));
}

DECLARE_MODEL(Accumulate);
int model_Accumulate(const void *data, ACCESS_PARAMETERS, MPI_Op op, MPI_Win win) {
    CHECK_ACCESS(ROLE_ACCUMULATE, USE_REDUCES, false);
    return call_checked(PMPI_Accumulate(ACCESS, op, win));
}

// With MPI_NO_OP these read atomically, and so go with both a get and an accumulate.
static void check_fetch(MPI_Win win, MPI_Op op, Buffer result, Target target) {
    result.flags = USE_WRITES;
    check_access(win, op == MPI_NO_OP ? ROLE_FETCH : ROLE_EXCHANGE, result, target, false);
}

DECLARE_MODEL(Get_accumulate);
int model_Get_accumulate(const void *from, int from_count, MPI_Datatype from_type, void *data,
                         ACCESS_PARAMETERS, MPI_Op op, MPI_Win win) {
    check_fetch(win, op, (Buffer){.start = data, .count = count, .type = type},
                (Target){rank, place, target_count, target_type});
    return call_checked(PMPI_Get_accumulate(from, from_count, from_type, ACCESS, op, win));
}

DECLARE_MODEL(Fetch_and_op);
int model_Fetch_and_op(const void *from, void *into, MPI_Datatype type, int rank, MPI_Aint place,
                       MPI_Op op, MPI_Win win) {
    check_fetch(win, op, (Buffer){.start = into, .count = 1, .type = type},
                (Target){rank, place, 1, type});
    return call_checked(PMPI_Fetch_and_op(from, into, type, rank, place, op, win));
}

DECLARE_MODEL(Compare_and_swap);
int model_Compare_and_swap(const void *from, const void *expected, void *into, MPI_Datatype type,
                           int rank, MPI_Aint place, MPI_Win win) {
    check_fetch(win, MPI_REPLACE, (Buffer){.start = into, .count = 1, .type = type},
                (Target){rank, place, 1, type});
    return call_checked(PMPI_Compare_and_swap(from, expected, into, type, rank, place, win));
}

bool window_is_exposed(const Window *window) {
    return window->handle && window->memory.end > window->memory.start &&
           (window->fence != FENCE_NONE || is_quiet(window));
}

const Window *window_at(uintptr_t address) {
    for (const Window *window = windows; window < windows + WINDOWS_MAX; window++)
        if (window_is_exposed(window) && address >= window->memory.start &&
            address < window->memory.end)
            return window;
    return NULL;
}

// Outside a fence's epoch, a rank may poll its window for a value.
void window_log_touch(uintptr_t address, Role role, const Frames *frames) {
    const Window *window = window_at(address);
    if (!window || (window->fence == FENCE_NONE && role != ROLE_WRITE))
        return;
    Operation operation = window_operation(window, MPI_PROC_NULL);
    LogEntry entry = log_entry(&operation, role, 1);
    entry.peer = communicator_world_rank(communicator_find(MPI_COMM_SELF), 0);
    entry.function = role == ROLE_WRITE ? FUNCTION_WRITE : FUNCTION_READ;
    entry.room = address - window->memory.start;
    set_epoch(&entry, window, window->fence == FENCE_NONE ? EPOCH_QUIET : EPOCH_FENCE);
    record_lock();
    entry.site = site_of_frames(window->site, frames);
    record_unlock();
    log_add(LOG_COLLECTIVES, entry, NULL);
}
