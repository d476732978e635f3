// Every collective waits here until all its ranks have come, as MPI allows. So no rank is held up
// within the library by one that waits for its turn. The clocks follow only what the data needs.
#include "count-mpi/collectives.h"

#include "count-mpi/patterns.h"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between versions

void collective_meet(Comm *comm, Needs needs, int root) {
    if (!comm)
        return;
    Operation operation = {0};
    operation_arrive(&operation, comm, needs, root);
    operation_await(&operation);
}

static int begin_meeting(int result, Comm *comm, Needs needs, int root, MPI_Request *request) {
    // On one rank it ends at once, under a handle that others share.
    if (!comm || result != MPI_SUCCESS || comm->size == 1)
        return result;
    Operation *operation = allocate(sizeof *operation);
    operation_arrive(operation, comm, needs, root);
    operation->real = *request;
    request_add(operation, request);
    return result;
}

static uint64_t from_others(const Comm *comm, int count, MPI_Datatype type) {
    return (uint64_t)(comm->peer_count - !comm->has_two_sides) * bytes_in(count, type);
}

static uint64_t from_each(const Comm *comm, const int *counts, MPI_Datatype type,
                          const MPI_Datatype *types) {
    uint64_t bytes = 0;
    for (int i = 0; i < comm->peer_count; i++)
        if (comm->peers[i] != world_rank)
            bytes += bytes_in(counts[i], types ? types[i] : type);
    return bytes;
}

static uint64_t unless_root(const Comm *comm, int root, int count, MPI_Datatype type) {
    return root < 0 || (root == comm->rank && !comm->has_two_sides) ? 0 : bytes_in(count, type);
}

// `bytes` is what this rank sends to others or gets from them, so that each byte counts once.
#define NOTE(bytes, buffer)                                                                        \
    FOLLOW(call);                                                                                  \
    Comm *known = call.is_followed ? comm_of(comm) : NULL;                                         \
    if (known && known->size > 1 && call.count.place) {                                            \
        uint64_t moved = bytes;                                                                    \
        pargrade_count_sent(moved);                                                                \
        patterns_note_collective(&call, buffer, moved);                                            \
    }

#define COLLECTIVE(Name, Iname, needs, root, bytes, buffer, parameters, arguments)                 \
    int MPI_##Name(UNPACK parameters) {                                                            \
        NOTE(bytes, buffer)                                                                        \
        collective_meet(known, needs, root);                                                       \
        return PMPI_##Name(UNPACK arguments);                                                      \
    }                                                                                              \
    int MPI_##Iname(UNPACK parameters, MPI_Request *request) {                                     \
        NOTE(bytes, buffer)                                                                        \
        return begin_meeting(PMPI_##Iname(UNPACK arguments, request), known, needs, root,          \
                             request);                                                             \
    }

#define OUT const void *out, int out_count, MPI_Datatype out_type
#define IN void *in, int count, MPI_Datatype type
#define OUT_EACH const void *out, const int out_counts[], const int out_starts[]
#define IN_EACH void *in, const int counts[], const int starts[]
#define REDUCTION const void *out, IN, MPI_Op op
#define OUT_ARGS out, out_count, out_type
#define IN_ARGS in, count, type
#define OUT_EACH_ARGS out, out_counts, out_starts
#define IN_EACH_ARGS in, counts, starts

COLLECTIVE(Barrier, Ibarrier, NEEDS_ALL, 0, 0, NULL, (MPI_Comm comm), (comm))
COLLECTIVE(Bcast, Ibcast, NEEDS_ROOT, root, unless_root(known, root, count, type), in,
           (IN, int root, MPI_Comm comm), (IN_ARGS, root, comm))
COLLECTIVE(Scatter, Iscatter, NEEDS_ROOT, root, unless_root(known, root, count, type), in,
           (OUT, IN, int root, MPI_Comm comm), (OUT_ARGS, IN_ARGS, root, comm))
COLLECTIVE(Scatterv, Iscatterv, NEEDS_ROOT, root, unless_root(known, root, count, type), in,
           (OUT_EACH, MPI_Datatype out_type, IN, int root, MPI_Comm comm),
           (OUT_EACH_ARGS, out_type, IN_ARGS, root, comm))
COLLECTIVE(Gather, Igather, ROOT_NEEDS_ALL, root, unless_root(known, root, out_count, out_type),
           out, (OUT, IN, int root, MPI_Comm comm), (OUT_ARGS, IN_ARGS, root, comm))
COLLECTIVE(Gatherv, Igatherv, ROOT_NEEDS_ALL, root, unless_root(known, root, out_count, out_type),
           out, (OUT, IN_EACH, MPI_Datatype type, int root, MPI_Comm comm),
           (OUT_ARGS, IN_EACH_ARGS, type, root, comm))
COLLECTIVE(Reduce, Ireduce, ROOT_NEEDS_ALL, root, unless_root(known, root, count, type), out,
           (REDUCTION, int root, MPI_Comm comm), (out, IN_ARGS, op, root, comm))

#define REDUCES(Name, Iname, needs)                                                                \
    COLLECTIVE(Name, Iname, needs, 0, bytes_in(count, type), in, (REDUCTION, MPI_Comm comm),       \
               (out, IN_ARGS, op, comm))

REDUCES(Allreduce, Iallreduce, NEEDS_ALL)
REDUCES(Reduce_scatter_block, Ireduce_scatter_block, NEEDS_ALL)
REDUCES(Scan, Iscan, NEEDS_LOWER)
REDUCES(Exscan, Iexscan, NEEDS_LOWER)
COLLECTIVE(Reduce_scatter, Ireduce_scatter, NEEDS_ALL, 0, bytes_in(counts[known->rank], type), in,
           (const void *out, void *in, const int counts[], MPI_Datatype type, MPI_Op op,
            MPI_Comm comm),
           (out, in, counts, type, op, comm))

#define EXCHANGES(Gather, Igather, Toall, Itoall, Start, evenly, each, each_typed)                 \
    COLLECTIVE(Gather, Igather, NEEDS_ALL, 0, evenly, NULL, (OUT, IN, MPI_Comm comm),              \
               (OUT_ARGS, IN_ARGS, comm))                                                          \
    COLLECTIVE(Toall, Itoall, NEEDS_ALL, 0, evenly, NULL, (OUT, IN, MPI_Comm comm),                \
               (OUT_ARGS, IN_ARGS, comm))                                                          \
    COLLECTIVE(Gather##v, Igather##v, NEEDS_ALL, 0, each, NULL,                                    \
               (OUT, IN_EACH, MPI_Datatype type, MPI_Comm comm),                                   \
               (OUT_ARGS, IN_EACH_ARGS, type, comm))                                               \
    COLLECTIVE(Toall##v, Itoall##v, NEEDS_ALL, 0, each, NULL,                                      \
               (OUT_EACH, MPI_Datatype out_type, IN_EACH, MPI_Datatype type, MPI_Comm comm),       \
               (OUT_EACH_ARGS, out_type, IN_EACH_ARGS, type, comm))                                \
    COLLECTIVE(Toall##w, Itoall##w, NEEDS_ALL, 0, each_typed, NULL,                                \
               (const void *out, const int out_counts[], const Start out_starts[],                 \
                const MPI_Datatype out_types[], void *in, const int counts[],                      \
                const Start starts[], const MPI_Datatype types[], MPI_Comm comm),                  \
               (OUT_EACH_ARGS, out_types, IN_EACH_ARGS, types, comm))

EXCHANGES(Allgather, Iallgather, Alltoall, Ialltoall, int, from_others(known, count, type),
          from_each(known, counts, type, NULL), from_each(known, counts, MPI_DATATYPE_NULL, types))
// How many neighbours there are is not looked up, so these count as moving something.
EXCHANGES(Neighbor_allgather, Ineighbor_allgather, Neighbor_alltoall, Ineighbor_alltoall, MPI_Aint,
          bytes_in(count, type), 1, 1)

#define MAKES_COMM(Name, parameters, arguments)                                                    \
    int MPI_##Name(UNPACK parameters, MPI_Comm *made) {                                            \
        FOLLOW(call);                                                                              \
        Comm *known = call.is_followed ? comm_of(comm) : NULL;                                     \
        collective_meet(known, NEEDS_ALL, 0);                                                      \
        int result = PMPI_##Name(UNPACK arguments, made);                                          \
        if (known && result == MPI_SUCCESS)                                                        \
            comm_adopt(*made, known);                                                              \
        return result;                                                                             \
    }

MAKES_COMM(Comm_dup, (MPI_Comm comm), (comm))
MAKES_COMM(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info), (comm, info))
MAKES_COMM(Comm_create, (MPI_Comm comm, MPI_Group group), (comm, group))
MAKES_COMM(Comm_split, (MPI_Comm comm, int colour, int key), (comm, colour, key))
MAKES_COMM(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info),
           (comm, type, key, info))
MAKES_COMM(Intercomm_merge, (MPI_Comm comm, int is_high), (comm, is_high))
MAKES_COMM(Cart_create,
           (MPI_Comm comm, int count, const int sizes[], const int periods[], int reorders),
           (comm, count, sizes, periods, reorders))
MAKES_COMM(Cart_sub, (MPI_Comm comm, const int kept[]), (comm, kept))
MAKES_COMM(Graph_create,
           (MPI_Comm comm, int count, const int index[], const int edges[], int reorders),
           (comm, count, index, edges, reorders))

int MPI_Comm_free(MPI_Comm *comm) {
    FOLLOW(call);
    if (comm)
        comm_forget(*comm);
    return PMPI_Comm_free(comm);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
