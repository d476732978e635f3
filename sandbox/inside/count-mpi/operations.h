// Sends, receives and collectives that are under way, and the waiting for them.
#ifndef INSIDE_COUNT_MPI_OPERATIONS_H
#define INSIDE_COUNT_MPI_OPERATIONS_H

#include "count-mpi/comms.h"

#pragma GCC visibility push(hidden)

typedef enum { RECEIVE, SEND, SYNCHRONOUS_SEND, BUFFERED_SEND, COLLECTIVE } OperationKind;

typedef struct {
    OperationKind kind;
    void *buffer;
    int count;
    MPI_Datatype type;
    int peer, tag;
    MPI_Comm comm;
} Transfer;

struct Operation {
    MPI_Request handle; // that the program has, which may only stand in for the real one
    MPI_Request real;
    Operation *next;
    Transfer transfer;
    uint64_t comm;
    int peer; // in the world, or MPI_ANY_SOURCE
    bool is_students, is_persistent, is_active;
    bool is_deferred; // a receive that MPI is told of only when its message has been chosen
    bool is_orphan;   // the program has freed it
    _Atomic bool is_done;
    CountStamp stamp; // of its start, and then of its end
    uint64_t key;
};

// One call of the program's. One that is not followed goes straight to MPI.
typedef struct {
    CountCall count;
    bool is_followed, polled_in_vain;
} Call;

Call call_enter(const void *frame, const jmp_buf *registers);
void call_leave(const Call *call);
#define FOLLOW_WITH(call, registers)                                                               \
    __attribute__((cleanup(call_leave), unused)) Call call =                                       \
        call_enter(__builtin_frame_address(0), registers)
#define FOLLOW(call) FOLLOW_WITH(call, NULL)

// A function that polls is not optimised, so that the registers which it finds are the program's.
#define POLLS                                                                                      \
    __attribute__((optimize("O0"))) // NOLINT(clang-diagnostic-unknown-attributes): for GCC
#define FOLLOW_POLL(call)                                                                          \
    jmp_buf registers = {0};                                                                       \
    _setjmp(registers);                                                                            \
    FOLLOW_WITH(call, (const jmp_buf *)&registers)

uint64_t bytes_in(int count, MPI_Datatype type);

// Begins the transfer that `operation` has, in MPI too unless it is deferred.
int operation_start(Operation *operation, const Call *call);
// Without a word to MPI.
void operation_arrive(Operation *operation, Comm *comm, Needs needs, int root);
// Waits until it is done, and goes on from its stamp. MPI's own request is left to the caller.
void operation_await(Operation *operation);
void operation_cancel(Operation *operation);
// It is freed when nothing refers to it any more.
void operation_abandon(Operation *operation);

// What a call waits or polls for: some requests, or a message to receive.
typedef struct {
    int count;
    const MPI_Request *handles;
    Operation *const *operations; // NULL for a request that is not followed
    bool needs_all;
    const Operation *receive;

    int chosen; // the request that ended first, or the message's source; else MPI_UNDEFINED
    int tag;
    CountStamp stamp; // of the message
    uint64_t key;
} Goal;

void goal_await(Goal *goal);
bool goal_poll(Goal *goal, Call *call);
// Waits only for the turn.
void goal_take_turn(void);
// For a message that was found, and that is now received without a request.
void goal_take_message(const Goal *goal);

// The requests that the program holds.
void request_add(Operation *operation, MPI_Request *handle);

#pragma GCC visibility pop

#endif
