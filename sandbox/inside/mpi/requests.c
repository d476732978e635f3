// Follows requests from their start to their end. Open MPI hands out one and the same handle for
// every send that ended at once, so a handle may stand here many times.
#include "mpi/checks.h"

enum { BUCKETS = 4096, PLACES_TRIED = 16 };

// Links are a position plus 1, so that 0 ends a list.
typedef struct {
    MPI_Request handle;
    const MPI_Request *place;
    int slot, next;
    TransferData data;
} Followed;

static Followed followed[RECORD_REQUESTS];
static struct { int first, last; } buckets[BUCKETS];
static int first_free, used_count;

static size_t bucket_of(MPI_Request handle) {
    return hash_mix(0, (uintptr_t)handle) % BUCKETS;
}

static int take_position(void) {
    int position = first_free - 1;
    if (position >= 0)
        first_free = followed[position].next;
    else if (used_count < RECORD_REQUESTS)
        position = used_count++;
    record->header.request_count = (uint32_t)used_count;
    return position;
}

static void note_overflow(const Operation *operation) {
    record->header.gaps |= GAP_MESSAGES;
    if (operation->flags & OPERATION_PERSISTENT)
        record->header.gaps |= GAP_SIZES;
    else if (operation->kind == OPERATION_RECEIVE && operation->peer != PEER_NONE)
        record->header.messages_received++;
}

void request_add(const Transfer *transfer, const MPI_Request *request) {
    int position = take_position();
    if (position < 0) {
        note_overflow(&transfer->operation);
        return;
    }
    record->requests[position] = transfer->operation;
    followed[position] = (Followed){*request, request, transfer->slot, 0, transfer->data};
    size_t bucket = bucket_of(*request);
    int *link =
        buckets[bucket].first ? &followed[buckets[bucket].last - 1].next : &buckets[bucket].first;
    *link = buckets[bucket].last = position + 1;
}

// That is a mistake only if the program has kept no copy of the earlier request.
static void note_overwritten(const MPI_Request *place) {
    for (int i = 0; i < used_count && i < PLACES_TRIED; i++)
        if (followed[i].place == place)
            record->requests[i].flags |= OPERATION_OVERWRITTEN;
}

int request_follow(int result, Transfer *transfer, bool persistent, const MPI_Request *request) {
    if (call_checked(result) != MPI_SUCCESS)
        return result;
    record_lock();
    if (persistent)
        transfer->operation.flags |= OPERATION_PERSISTENT | OPERATION_INACTIVE;
    else
        transfer_start(transfer);
    pending_hand_over(*request, PEER_NONE);
    note_overwritten(request);
    request_add(transfer, request);
    record_unlock();
    return result;
}

// Among equal handles: the last that was put in this place, else the oldest.
int request_find(MPI_Request handle, const MPI_Request *place) {
    int oldest = -1, in_place = -1, tries = 0;
    for (int link = buckets[bucket_of(handle)].first; link; link = followed[link - 1].next) {
        if (followed[link - 1].handle != handle)
            continue;
        if (followed[link - 1].place == place)
            in_place = link - 1;
        if (oldest < 0)
            oldest = link - 1;
        if (++tries == PLACES_TRIED)
            break;
    }
    return in_place >= 0 ? in_place : oldest;
}

static Transfer transfer_at(int position) {
    return (Transfer){record->requests[position], followed[position].slot, followed[position].data};
}

static void forget_handle(int position) {
    size_t bucket = bucket_of(followed[position].handle);
    int *link = &buckets[bucket].first, before = 0;
    while (*link != position + 1) {
        before = *link;
        link = &followed[before - 1].next;
    }
    *link = followed[position].next;
    if (buckets[bucket].last == position + 1)
        buckets[bucket].last = before;
}

static void remove_request(int position) {
    forget_handle(position);
    record->requests[position].kind = OPERATION_NONE;
    followed[position].next = first_free;
    first_free = position + 1;
}

static bool was_cancelled(const Operation *operation, const MPI_Status *status) {
    int cancelled = 0;
    if (operation->flags & OPERATION_CANCELLED)
        PMPI_Test_cancelled(status, &cancelled); // reads a field, so the lock may be held
    return cancelled;
}

void request_end(MPI_Request handle, const MPI_Request *place, const MPI_Status *status,
                 bool ignores_status) {
    int position = request_find(handle, place);
    pending_end(handle, PEER_ANY, status);
    if (position < 0 || record->requests[position].flags & OPERATION_INACTIVE)
        return;
    Operation *operation = &record->requests[position];
    Transfer transfer = transfer_at(position);
    transfer.data.ignores_status = ignores_status;
    if (followed[position].place == place)
        log_wait(LOG_MESSAGES, transfer.data.logged);
    if (!was_cancelled(operation, status))
        transfer_end(&transfer, status);
    else if (operation->kind == OPERATION_SEND)
        record->header.gaps |= GAP_MESSAGES;
    else
        log_receive_end(&transfer, ROLE_CANCELLED, operation->peer, operation->tag);
    if (operation->flags & OPERATION_PERSISTENT)
        operation->flags = (operation->flags | OPERATION_INACTIVE) & ~OPERATION_CANCELLED;
    else
        remove_request(position);
}

static void start_persistent(const MPI_Request *request) {
    int position = request_find(*request, request);
    if (position < 0)
        return;
    Transfer transfer = transfer_at(position);
    if (!(transfer.operation.flags & OPERATION_INACTIVE))
        record->header.gaps |= GAP_MESSAGES;
    transfer.operation.flags &= ~(OPERATION_INACTIVE | OPERATION_SEEN);
    transfer_start(&transfer);
    pending_start(*request);
    followed[position].data = transfer.data;
    record->requests[position] = transfer.operation;
}

static void start_all(int count, const MPI_Request *requests) {
    perturb();
    record_lock();
    for (int i = 0; requests && i < count; i++)
        start_persistent(&requests[i]);
    record_unlock();
}

// Open MPI may put a fresh request in the place of one that it still needs.
static int follow_new_handles(int result, int count, const MPI_Request *before,
                              const MPI_Request *requests) {
    record_lock();
    for (int i = 0; result == MPI_SUCCESS && i < count; i++) {
        int position = before[i] == requests[i] ? -1 : request_find(before[i], &requests[i]);
        if (position < 0)
            continue;
        Transfer transfer = transfer_at(position);
        pending_forget(before[i]);
        remove_request(position);
        request_add(&transfer, &requests[i]);
    }
    record_unlock();
    return call_checked(result);
}

DECLARE_MODEL(Start);
int model_Start(MPI_Request *request) {
    MPI_Request before = request ? *request : MPI_REQUEST_NULL;
    start_all(1, request);
    return follow_new_handles(PMPI_Start(request), request ? 1 : 0, &before, request);
}

DECLARE_MODEL(Startall);
int model_Startall(int count, MPI_Request array_of_requests[]) {
    Batch batch;
    batch_open(&batch, count, array_of_requests, MPI_STATUSES_IGNORE);
    start_all(count, array_of_requests);
    int result = PMPI_Startall(count, array_of_requests);
    follow_new_handles(result, batch.count, batch.handles, array_of_requests);
    return batch_close(&batch, result);
}

DECLARE_MODEL(Cancel);
int model_Cancel(MPI_Request *request) {
    note_choice();
    record_lock();
    int position = request ? request_find(*request, request) : -1;
    if (position >= 0) {
        Operation *operation = &record->requests[position];
        operation->flags |= OPERATION_CANCELLED;
        if (!(operation->flags & OPERATION_INACTIVE))
            log_receive_end((Transfer[]){transfer_at(position)}, ROLE_IN_DOUBT, operation->peer,
                            operation->tag);
        pending_forget(*request);
    }
    record_unlock();
    return PMPI_Cancel(request);
}

static void give_up(int position) {
    Operation *operation = &record->requests[position];
    if (operation->kind != OPERATION_RECEIVE || operation->flags & OPERATION_INACTIVE) {
        remove_request(position);
        return;
    }
    if (!(operation->flags & (OPERATION_CANCELLED | OPERATION_SEEN)) &&
        operation->peer != PEER_NONE) {
        Finding finding = finding_at(this_thread.call->site, SEVERITY_REMARK,
                                     "the request of a pending receive is freed, so nothing says "
                                     "when its data has arrived; call MPI_Wait instead");
        finding_add_call(&finding, operation->site);
        finding_report(&finding);
    }
    // It may yet take a message, or have taken one, so it stays in the record for good.
    operation->flags |= OPERATION_FREED;
    forget_handle(position);
}

void requests_report_leaks(void) {
    for (int i = 0; i < used_count; i++)
        if (record->requests[i].kind != OPERATION_NONE &&
            record->requests[i].flags & OPERATION_INACTIVE)
            finding_report((Finding[]){finding_at(
                record->requests[i].site, SEVERITY_REMARK,
                "this request is never freed; call MPI_Request_free when it is no longer needed")});
}

DECLARE_MODEL(Request_free);
int model_Request_free(MPI_Request *request) {
    record_lock();
    int position = request ? request_find(*request, request) : -1;
    if (position >= 0)
        give_up(position);
    if (request)
        pending_forget(*request);
    record_unlock();
    return PMPI_Request_free(request);
}

// The program may learn here that an operation is over, without completing its request.
DECLARE_MODEL(Request_get_status);
int model_Request_get_status(MPI_Request request, int *flag, MPI_Status *status) {
    note_choice();
    record_lock();
    int position = request_find(request, NULL);
    if (position >= 0)
        record->requests[position].flags |= OPERATION_SEEN;
    pending_forget(request);
    clock_note_news();
    record_unlock();
    return PMPI_Request_get_status(request, flag, status);
}
