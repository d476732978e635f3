// One-sided calls. A fence is a barrier. A lock or an atomic call is a choice, as of the next piece
// of work from a shared counter.
#include "count-mpi/collectives.h"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between versions

static __thread int locks_held;

#define MAKES_WINDOW(Name, is_shared, parameters, arguments)                                       \
    int MPI_##Name(UNPACK parameters, MPI_Win *window) {                                           \
        FOLLOW(call);                                                                              \
        Comm *known = call.is_followed ? comm_of(comm) : NULL;                                     \
        collective_meet(known, NEEDS_ALL, 0);                                                      \
        int result = PMPI_##Name(UNPACK arguments, window);                                        \
        if (known && result == MPI_SUCCESS)                                                        \
            comm_copy_for(*window, known);                                                         \
        if (known && (is_shared) && known->size > 1 && call.count.place)                           \
            pargrade_count_sent(1);                                                                \
        return result;                                                                             \
    }

MAKES_WINDOW(Win_create, false, (void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm),
             (base, size, unit, info, comm))
MAKES_WINDOW(Win_create_dynamic, false, (MPI_Info info, MPI_Comm comm), (info, comm))
MAKES_WINDOW(Win_allocate, false,
             (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base),
             (size, unit, info, comm, base))
MAKES_WINDOW(Win_allocate_shared, true,
             (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base),
             (size, unit, info, comm, base))

static Comm *comm_of_window(const Call *call, MPI_Win window) {
    return call->is_followed ? comm_known_as(window) : NULL;
}

int MPI_Win_fence(int assertion, MPI_Win window) {
    FOLLOW(call);
    collective_meet(comm_of_window(&call, window), NEEDS_ALL, 0);
    return PMPI_Win_fence(assertion, window);
}

int MPI_Win_free(MPI_Win *window) {
    FOLLOW(call);
    collective_meet(comm_of_window(&call, *window), NEEDS_ALL, 0);
    comm_forget(*window);
    return PMPI_Win_free(window);
}

// Whoever wants the lock would wait within the library, and never let the holder have its turn.
static void take_turn(const Call *call) {
    if (call->is_followed && !locks_held)
        goal_take_turn();
}

int MPI_Win_lock(int kind, int rank, int assertion, MPI_Win window) {
    FOLLOW(call);
    take_turn(&call);
    locks_held++;
    return PMPI_Win_lock(kind, rank, assertion, window);
}

int MPI_Win_unlock(int rank, MPI_Win window) {
    FOLLOW(call);
    locks_held -= locks_held > 0;
    return PMPI_Win_unlock(rank, window);
}

// A loop that waits for a value must not run ahead of the rank that will write it.
#define IN_TURN(Name, parameters, arguments)                                                       \
    int MPI_##Name parameters {                                                                    \
        FOLLOW(call);                                                                              \
        take_turn(&call);                                                                          \
        return PMPI_##Name arguments;                                                              \
    }

IN_TURN(Win_sync, (MPI_Win window), (window))
IN_TURN(Win_flush, (int rank, MPI_Win window), (rank, window))

static void note_access(const Call *call, MPI_Win window, int rank, uint64_t bytes) {
    int peer = comm_peer(comm_of_window(call, window), rank);
    if (call->count.place && peer >= 0 && peer != world_rank)
        pargrade_count_sent(bytes);
}

#define ACCESS(Name, chooses, count, parameters, arguments)                                        \
    int MPI_##Name parameters {                                                                    \
        FOLLOW(call);                                                                              \
        note_access(&call, window, rank, bytes_in(count, type));                                   \
        if (chooses)                                                                               \
            take_turn(&call);                                                                      \
        return PMPI_##Name arguments;                                                              \
    }

#define WITH_REQUEST(Name, Rname, chooses, parameters, arguments)                                  \
    ACCESS(Name, chooses, count, (UNPACK parameters, MPI_Win window), (UNPACK arguments, window))  \
    ACCESS(Rname, chooses, count, (UNPACK parameters, MPI_Win window, MPI_Request * request),      \
           (UNPACK arguments, window, request))

#define OWN void *own, int own_count, MPI_Datatype own_type
#define TARGET int rank, MPI_Aint offset, int count, MPI_Datatype type
#define OWN_ARGS own, own_count, own_type
#define TARGET_ARGS rank, offset, count, type

WITH_REQUEST(Put, Rput, false, (const OWN, TARGET), (OWN_ARGS, TARGET_ARGS))
WITH_REQUEST(Get, Rget, false, (OWN, TARGET), (OWN_ARGS, TARGET_ARGS))
WITH_REQUEST(Accumulate, Raccumulate, false, (const OWN, TARGET, MPI_Op op),
             (OWN_ARGS, TARGET_ARGS, op))
WITH_REQUEST(Get_accumulate, Rget_accumulate, true,
             (const OWN, void *old, int old_count, MPI_Datatype old_type, TARGET, MPI_Op op),
             (OWN_ARGS, old, old_count, old_type, TARGET_ARGS, op))
ACCESS(Fetch_and_op, true, 1,
       (const void *own, void *old, MPI_Datatype type, int rank, MPI_Aint offset, MPI_Op op,
        MPI_Win window),
       (own, old, type, rank, offset, op, window))
ACCESS(Compare_and_swap, true, 1,
       (const void *own, const void *expected, void *old, MPI_Datatype type, int rank,
        MPI_Aint offset, MPI_Win window),
       (own, expected, old, type, rank, offset, window))

int MPI_Win_shared_query(MPI_Win window, int rank, MPI_Aint *size, int *unit, void *base) {
    FOLLOW(call);
    note_access(&call, window, rank, 1);
    return PMPI_Win_shared_query(window, rank, size, unit, base);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
