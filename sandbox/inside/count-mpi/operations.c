#include "count-mpi/matching.h"
#include "count-mpi/patterns.h"

#include <stdlib.h>

// Open MPI buffers messages of a little less than 4096 bytes between the ranks of a machine, and of
// less than 1024 from a rank to itself. The sender of a larger one waits for the receiver.
enum { LARGEST_BUFFERED = 4000, LARGEST_BUFFERED_TO_ITSELF = 900 };
// The largest that every MPI allows, and one that programs seldom use.
enum { UNUSED_TAG = 32767 };

static bool is_running;

static int start_following(int result) {
    CountCall call;
    if (result != MPI_SUCCESS || !pargrade_count_enter(&call, __builtin_frame_address(0), NULL))
        return result;
    PMPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &world_size);
    comms_start();
    is_running = mail_open();
    pargrade_count_leave(false);
    return result;
}

// The library's own threads, which it starts here, are no workers.
#define START(arguments)                                                                           \
    CountCall call;                                                                                \
    bool is_entered = pargrade_count_enter(&call, __builtin_frame_address(0), NULL);               \
    int result = arguments;                                                                        \
    if (is_entered)                                                                                \
        pargrade_count_leave(false);                                                               \
    return start_following(result)

int MPI_Init(int *argc, char ***argv) {
    START(PMPI_Init(argc, argv));
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    START(PMPI_Init_thread(argc, argv, required, provided));
}

int MPI_Finalize(void) {
    FOLLOW(call);
    if (!call.is_followed)
        return PMPI_Finalize();
    patterns_advise();
    is_running = false;
    pargrade_count_retire();
    return PMPI_Finalize();
}

Call call_enter(const void *frame, const jmp_buf *registers) {
    Call call = {0};
    call.is_followed = is_running && pargrade_count_enter(&call.count, frame, registers);
    return call;
}

void call_leave(const Call *call) {
    if (call->is_followed)
        pargrade_count_leave(call->polled_in_vain);
}

uint64_t bytes_in(int count, MPI_Datatype type) {
    int size = 0;
    if (count > 0 && type != MPI_DATATYPE_NULL)
        PMPI_Type_size(type, &size);
    return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

static void begin(Operation *operation, const Comm *comm) {
    operation->is_active = true;
    operation->is_done = false;
    operation->real = MPI_REQUEST_NULL;
    operation->comm = comm ? comm->name : 0;
    operation->stamp = pargrade_count_now();
    operation->key = pargrade_count_next_key();
}

static Letter letter_of(Operation *operation, const Comm *comm) {
    return (Letter){.stamp = operation->stamp,
                    .key = operation->key,
                    .operation = operation,
                    .comm = comm->name,
                    .sender = world_rank,
                    .source = comm->rank};
}

static void announce(Operation *send, const Comm *comm, const Call *call) {
    const Transfer *t = &send->transfer;
    Letter letter = letter_of(send, comm);
    letter.tag = t->tag;
    letter.bytes = bytes_in(t->count, t->type);
    letter.is_counted = send->is_students && send->peer != world_rank;
    uint64_t buffered = send->peer == world_rank ? LARGEST_BUFFERED_TO_ITSELF : LARGEST_BUFFERED;
    if (t->kind == BUFFERED_SEND || (t->kind == SEND && letter.bytes <= buffered)) {
        letter.operation = NULL;
        send->is_done = true;
    }
    if (letter.is_counted) {
        pargrade_count_sent(letter.bytes);
        patterns_note_send(call, comm, t, letter.bytes);
    }
    mail_send(send->peer, &letter);
}

static int transfer_send(Operation *send) {
    const Transfer *t = &send->transfer;
    __typeof__(PMPI_Isend) *start = t->kind == SYNCHRONOUS_SEND ? PMPI_Issend
                                    : t->kind == BUFFERED_SEND  ? PMPI_Ibsend
                                                                : PMPI_Isend;
    return start(t->buffer, t->count, t->type, t->peer, t->tag, t->comm, &send->real);
}

static int start_receive(Operation *receive, const Comm *comm, const Call *call) {
    const Transfer *t = &receive->transfer;
    pargrade_count_lock(&matching_guard);
    if (!pargrade_count_is_followed())
        matching_release_all();
    else if (!receive->is_done) {
        patterns_note_receive(call, comm, t);
        matching_fetch();
        matching_post(receive);
    }
    int result = receive->is_deferred ? MPI_SUCCESS : transfer_receive(receive, t->peer, t->tag);
    pargrade_count_unlock(&matching_guard);
    return result;
}

int operation_start(Operation *operation, const Call *call) {
    const Transfer *t = &operation->transfer;
    const Comm *comm = comm_of(t->comm);
    begin(operation, comm);
    bool takes_any = comm && t->kind == RECEIVE && t->peer == MPI_ANY_SOURCE;
    operation->peer = takes_any ? MPI_ANY_SOURCE : comm_peer(comm, t->peer);
    operation->is_students = call->count.place != NULL;
    operation->is_done = !takes_any && operation->peer < 0;
    if (t->kind == RECEIVE)
        return start_receive(operation, comm, call);
    if (!operation->is_done && pargrade_count_is_followed())
        announce(operation, comm, call);
    return transfer_send(operation);
}

void operation_arrive(Operation *operation, Comm *comm, Needs needs, int root) {
    operation->transfer.kind = COLLECTIVE;
    begin(operation, comm);
    bool has_order = !comm->has_two_sides && root >= 0 && root < comm->size;
    Gathering gathering = {comm->name, ++comm->collectives, comm->size, root,
                           has_order ? needs : NEEDS_ALL};
    Letter letter = letter_of(operation, comm);
    letter.is_reply = true;
    if (pargrade_count_is_followed())
        mail_arrive(&gathering, &letter);
}

void operation_await(Operation *operation) {
    Goal goal = {
        .count = 1, .handles = &operation->real, .operations = &operation, .needs_all = true};
    goal_await(&goal);
    pargrade_count_resume(operation->stamp);
    pargrade_count_reach(operation->key);
    if (operation->transfer.kind == RECEIVE || operation->transfer.kind == COLLECTIVE)
        patterns_note_wait();
}

// A deferred receive gets a real one that nothing matches, so that MPI has something to cancel.
void operation_cancel(Operation *operation) {
    pargrade_count_lock(&matching_guard);
    matching_fetch();
    if (operation->transfer.kind == RECEIVE && !operation->is_done) {
        matching_withdraw(operation);
        operation->is_done = true;
        if (operation->is_deferred) {
            operation->is_deferred = false;
            PMPI_Irecv(NULL, 0, MPI_BYTE, 0, UNUSED_TAG, MPI_COMM_SELF, &operation->real);
        }
        PMPI_Cancel(&operation->real);
    }
    pargrade_count_unlock(&matching_guard);
}

void operation_abandon(Operation *operation) {
    pargrade_count_lock(&matching_guard);
    if (operation->real != MPI_REQUEST_NULL)
        PMPI_Request_free(&operation->real);
    if (operation->is_active && !operation->is_done)
        operation->is_orphan = true;
    else
        free(operation);
    pargrade_count_unlock(&matching_guard);
}
