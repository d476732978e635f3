// Counts what a collective carries from this rank to each other one, whatever way the library
// sends it. Arguments are read only after the call has succeeded, and only where they matter.
#include "mpi/state.h"

// What goes to each rank: by the lists if they are there, else the same to all.
typedef struct {
    int count;
    MPI_Datatype type;
    const int *counts;
    const MPI_Datatype *types;
} Parts;

typedef struct {
    int slot, rank, size;
} Place;

// In an intercommunicator this rank has no place, and nothing is counted.
static Place place_in(MPI_Comm comm) {
    Place place = {communicator_find(comm), -1, 0};
    int is_inter = 1;
    PMPI_Comm_test_inter(comm, &is_inter);
    if (!is_inter) {
        PMPI_Comm_rank(comm, &place.rank);
        PMPI_Comm_size(comm, &place.size);
    }
    return place;
}

static void count_parts(Place place, int first, int end, Parts parts) {
    uint64_t bytes = parts.counts ? 0 : message_bytes(parts.count, parts.type);
    for (int to = first; to < end; to++) {
        int peer = communicator_world_rank(place.slot, to);
        if (parts.counts)
            bytes = message_bytes(parts.counts[to], parts.types ? parts.types[to] : parts.type);
        if (to == place.rank || peer < 0 || !bytes)
            continue;
        record_lock();
        record->parts_to[peer].messages++;
        record->parts_to[peer].bytes += bytes;
        record_unlock();
    }
}

static void from_root(MPI_Comm comm, int root, Parts parts) {
    Place place = place_in(comm);
    if (place.size && place.rank == root)
        count_parts(place, 0, place.size, parts);
}

static void to_root(MPI_Comm comm, int root, int count, MPI_Datatype type) {
    Place place = place_in(comm);
    if (place.size && place.rank != root)
        count_parts(place, root, root + 1, (Parts){.count = count, .type = type});
}

// With MPI_IN_PLACE, what is received says what is sent.
static void to_all(MPI_Comm comm, const void *source, Parts sent, Parts received) {
    Place place = place_in(comm);
    if (place.size)
        count_parts(place, 0, place.size, source == MPI_IN_PLACE ? received : sent);
}

static int own_count(MPI_Comm comm, const int *counts) {
    Place place = place_in(comm);
    return place.size ? counts[place.rank] : 0;
}

#define SAME(n, of) ((Parts){.count = (n), .type = (of)})
#define VARIED(list, of) ((Parts){.counts = (list), .type = (of)})
#define TYPED(list, of) ((Parts){.counts = (list), .types = (of)})
#define LISTED(...) __VA_ARGS__

#define MODEL(name, parameters, arguments, counting)                                               \
    DECLARE_MODEL(name);                                                                           \
    int model_##name parameters {                                                                  \
        int result = PMPI_##name arguments;                                                        \
        if (result == MPI_SUCCESS)                                                                 \
            (counting);                                                                            \
        return result;                                                                             \
    }

// A collective and its immediate twin. The lists leave out the communicator, which ends both.
#define MODELS(name, twin, parameters, arguments, counting)                                        \
    MODEL(name, (LISTED parameters, MPI_Comm comm), (LISTED arguments, comm), counting)            \
    MODEL(twin, (LISTED parameters, MPI_Comm comm, MPI_Request * request),                         \
          (LISTED arguments, comm, request), counting)

#define SEND const void *from, int count, MPI_Datatype type
#define SEND_V const void *from, const int *counts, const int *offsets, MPI_Datatype type
#define RECEIVE void *into, int in_count, MPI_Datatype in_type
#define RECEIVE_V void *into, const int *in_counts, const int *in_offsets, MPI_Datatype in_type

MODELS(Bcast, Ibcast, (void *data, int count, MPI_Datatype type, int root),
       (data, count, type, root), from_root(comm, root, SAME(count, type)))

MODELS(Scatter, Iscatter, (SEND, RECEIVE, int root),
       (from, count, type, into, in_count, in_type, root), from_root(comm, root, SAME(count, type)))

MODELS(Scatterv, Iscatterv, (SEND_V, RECEIVE, int root),
       (from, counts, offsets, type, into, in_count, in_type, root),
       from_root(comm, root, VARIED(counts, type)))

MODELS(Gather, Igather, (SEND, RECEIVE, int root),
       (from, count, type, into, in_count, in_type, root), to_root(comm, root, count, type))

MODELS(Gatherv, Igatherv, (SEND, RECEIVE_V, int root),
       (from, count, type, into, in_counts, in_offsets, in_type, root),
       to_root(comm, root, count, type))

MODELS(Reduce, Ireduce,
       (const void *from, void *into, int count, MPI_Datatype type, MPI_Op op, int root),
       (from, into, count, type, op, root), to_root(comm, root, count, type))

MODELS(Allgather, Iallgather, (SEND, RECEIVE), (from, count, type, into, in_count, in_type),
       to_all(comm, from, SAME(count, type), SAME(in_count, in_type)))

MODELS(Allgatherv, Iallgatherv, (SEND, RECEIVE_V),
       (from, count, type, into, in_counts, in_offsets, in_type),
       to_all(comm, from, SAME(count, type), SAME(own_count(comm, in_counts), in_type)))

MODELS(Alltoall, Ialltoall, (SEND, RECEIVE), (from, count, type, into, in_count, in_type),
       to_all(comm, from, SAME(count, type), SAME(in_count, in_type)))

MODELS(Alltoallv, Ialltoallv, (SEND_V, RECEIVE_V),
       (from, counts, offsets, type, into, in_counts, in_offsets, in_type),
       to_all(comm, from, VARIED(counts, type), VARIED(in_counts, in_type)))

MODELS(Alltoallw, Ialltoallw,
       (const void *from, const int *counts, const int *offsets, const MPI_Datatype *types,
        void *into, const int *in_counts, const int *in_offsets, const MPI_Datatype *in_types),
       (from, counts, offsets, types, into, in_counts, in_offsets, in_types),
       to_all(comm, from, TYPED(counts, types), TYPED(in_counts, in_types)))
