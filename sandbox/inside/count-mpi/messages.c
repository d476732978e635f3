// The calls that send, receive and probe.
#include "count-mpi/matching.h"

#include <stdlib.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between versions

static int finish(Operation *operation, int result, MPI_Status *status) {
    if (result != MPI_SUCCESS) {
        pargrade_count_give_up("a call of MPI has failed");
        return result;
    }
    operation_await(operation);
    return PMPI_Wait(&operation->real, status);
}

static int transfer(Transfer what, MPI_Status *status, const Call *call) {
    Operation operation = {.transfer = what};
    return finish(&operation, operation_start(&operation, call), status);
}

// An inactive persistent request stands in for a receive that is deferred.
static int begin_transfer(Transfer t, MPI_Request *request, const Call *call) {
    Operation *operation = allocate(sizeof *operation);
    operation->transfer = t;
    int result = operation_start(operation, call);
    pargrade_count_lock(&matching_guard);
    *request = operation->real;
    pargrade_count_unlock(&matching_guard);
    if (result != MPI_SUCCESS) {
        pargrade_count_give_up("a call of MPI has failed");
        return result;
    }
    if (*request == MPI_REQUEST_NULL)
        PMPI_Recv_init(t.buffer, t.count, t.type, t.peer, t.tag, t.comm, request);
    // Open MPI has one handle for all requests that end at once.
    if (operation->is_done && (t.kind != RECEIVE || t.peer == MPI_PROC_NULL))
        free(operation);
    else
        request_add(operation, request);
    return result;
}

// The program's handle is never started: each start is a transfer of its own.
static int remember(int result, Transfer what, MPI_Request *request, const Call *call) {
    if (result != MPI_SUCCESS || !call->is_followed || what.peer == MPI_PROC_NULL)
        return result;
    Operation *operation = allocate(sizeof *operation);
    operation->transfer = what;
    operation->real = MPI_REQUEST_NULL;
    operation->is_persistent = true;
    request_add(operation, request);
    return result;
}

#define MESSAGE(Buffer)                                                                            \
    Buffer *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define ITS_PARTS buffer, count, type, peer, tag, comm
#define TRANSFER(kind) ((Transfer){kind, (void *)buffer, count, type, peer, tag, comm})

#define SENDS(kind, Send, Isend)                                                                   \
    int MPI_##Send(MESSAGE(const void)) {                                                          \
        FOLLOW(call);                                                                              \
        return call.is_followed ? transfer(TRANSFER(kind), MPI_STATUS_IGNORE, &call)               \
                                : PMPI_##Send(ITS_PARTS);                                          \
    }                                                                                              \
    STARTS(kind, const void, Isend, Send##_init)

#define STARTS(kind, Buffer, Start, Init)                                                          \
    int MPI_##Start(MESSAGE(Buffer), MPI_Request *request) {                                       \
        FOLLOW(call);                                                                              \
        return call.is_followed ? begin_transfer(TRANSFER(kind), request, &call)                   \
                                : PMPI_##Start(ITS_PARTS, request);                                \
    }                                                                                              \
    int MPI_##Init(MESSAGE(Buffer), MPI_Request *request) {                                        \
        FOLLOW(call);                                                                              \
        return remember(PMPI_##Init(ITS_PARTS, request), TRANSFER(kind), request, &call);          \
    }

SENDS(SEND, Send, Isend)
SENDS(SEND, Rsend, Irsend)
SENDS(SYNCHRONOUS_SEND, Ssend, Issend)
SENDS(BUFFERED_SEND, Bsend, Ibsend)
STARTS(RECEIVE, void, Irecv, Recv_init)

int MPI_Recv(MESSAGE(void), MPI_Status *status) {
    FOLLOW(call);
    return call.is_followed ? transfer(TRANSFER(RECEIVE), status, &call)
                            : PMPI_Recv(ITS_PARTS, status);
}

static int exchange(Transfer out, Transfer in, MPI_Status *status, const Call *call) {
    Operation send = {.transfer = out};
    int started = operation_start(&send, call);
    int received = started == MPI_SUCCESS ? transfer(in, status, call) : started;
    int sent = finish(&send, started, MPI_STATUS_IGNORE);
    return received != MPI_SUCCESS ? received : sent;
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int destination,
                 int out_tag, MESSAGE(void), MPI_Status *status) {
    FOLLOW(call);
    if (!call.is_followed)
        return PMPI_Sendrecv(out, out_count, out_type, destination, out_tag, ITS_PARTS, status);
    return exchange((Transfer){SEND, (void *)out, out_count, out_type, destination, out_tag, comm},
                    TRANSFER(RECEIVE), status, &call);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int destination, int out_tag,
                         int peer, int tag, MPI_Comm comm, MPI_Status *status) {
    FOLLOW(call);
    if (!call.is_followed)
        return PMPI_Sendrecv_replace(buffer, count, type, destination, out_tag, peer, tag, comm,
                                     status);
    int room = 0, size = 0;
    PMPI_Pack_size(count, type, comm, &room);
    void *copy = allocate((size_t)room);
    PMPI_Pack(buffer, count, type, copy, room, &size, comm);
    int result = exchange((Transfer){SEND, copy, size, MPI_PACKED, destination, out_tag, comm},
                          TRANSFER(RECEIVE), status, &call);
    free(copy);
    return result;
}

// `is_there` is NULL for a call that waits, and `message` unless it takes the message.
static int probe(Transfer t, int *is_there, MPI_Message *message, MPI_Status *status, Call *call) {
    const Comm *comm = comm_of(t.comm);
    Operation receive = {.transfer = t,
                         .comm = comm->name,
                         .peer = t.peer == MPI_ANY_SOURCE ? t.peer : comm_peer(comm, t.peer),
                         .is_students = call->count.place != NULL};
    Goal goal = {.receive = &receive};
    if (!is_there)
        goal_await(&goal);
    else if (!(*is_there = goal_poll(&goal, call)))
        return MPI_SUCCESS;
    pargrade_count_resume(goal.stamp);
    pargrade_count_reach(goal.key);
    if (!message)
        return PMPI_Probe(goal.chosen, goal.tag, t.comm, status);
    receive.peer = comm_peer(comm, goal.chosen);
    goal_take_message(&goal);
    return PMPI_Mprobe(goal.chosen, goal.tag, t.comm, message, status);
}

#define PROBE(name, is_there, message, ...)                                                        \
    const Comm *known = call.is_followed ? comm_of(comm) : NULL;                                   \
    if (!known || (peer != MPI_ANY_SOURCE && comm_peer(known, peer) < 0))                          \
        return name(peer, tag, comm, __VA_ARGS__);                                                 \
    return probe((Transfer){.peer = peer, .tag = tag, .comm = comm}, is_there, message, status,    \
                 &call)

int MPI_Probe(int peer, int tag, MPI_Comm comm, MPI_Status *status) {
    FOLLOW(call);
    PROBE(PMPI_Probe, NULL, NULL, status);
}

POLLS int MPI_Iprobe(int peer, int tag, MPI_Comm comm, int *is_there, MPI_Status *status) {
    FOLLOW_POLL(call);
    PROBE(PMPI_Iprobe, is_there, NULL, is_there, status);
}

int MPI_Mprobe(int peer, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status) {
    FOLLOW(call);
    PROBE(PMPI_Mprobe, NULL, message, message, status);
}

POLLS int MPI_Improbe(int peer, int tag, MPI_Comm comm, int *is_there, MPI_Message *message,
                      MPI_Status *status) {
    FOLLOW_POLL(call);
    PROBE(PMPI_Improbe, is_there, message, is_there, message, status);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
