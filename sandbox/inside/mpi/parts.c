// Counts what a collective carries from this rank to each other one, whatever way the library
// sends it. Arguments are read only after the call has succeeded, and only where they matter.
#include "collective_models.h"

static void count_parts(Place place, int first, int end, Buffer parts) {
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

static void from_root(MPI_Comm comm, int root, Buffer parts) {
    Place place = place_in(comm);
    if (place.size && place.rank == root)
        count_parts(place, 0, place.size, parts);
}

static void to_root(MPI_Comm comm, int root, int count, MPI_Datatype type) {
    Place place = place_in(comm);
    if (place.size && place.rank != root)
        count_parts(place, root, root + 1, (Buffer){.count = count, .type = type});
}

// With MPI_IN_PLACE, what is received says what is sent.
static void to_all(MPI_Comm comm, Buffer sent, Buffer received) {
    Place place = place_in(comm);
    if (place.size)
        count_parts(place, 0, place.size, sent.start == MPI_IN_PLACE ? received : sent);
}

static int own_count(MPI_Comm comm, const int *counts) {
    Place place = place_in(comm);
    return place.size ? counts[place.rank] : 0;
}

#define SEND const void *from, int count, MPI_Datatype type
#define SEND_V const void *from, const int *counts, const int *offsets, MPI_Datatype type
#define RECEIVE void *into, int in_count, MPI_Datatype in_type
#define RECEIVE_V void *into, const int *in_counts, const int *in_offsets, MPI_Datatype in_type

#define SENT SAME(from, count, type)
#define SENT_V VARIED(from, counts, offsets, type)
#define RECEIVED SAME(into, in_count, in_type)
#define RECEIVED_V VARIED(into, in_counts, in_offsets, in_type)

MODELS(Bcast, Ibcast, (void *from, int count, MPI_Datatype type, int root),
       (from, count, type, root), check_broadcast(comm, root, SENT), from_root(comm, root, SENT))

MODELS(Scatter, Iscatter, (SEND, RECEIVE, int root),
       (from, count, type, into, in_count, in_type, root),
       check_movement(comm, FLOW_FROM_ROOT, root, SENT, RECEIVED), from_root(comm, root, SENT))

MODELS(Scatterv, Iscatterv, (SEND_V, RECEIVE, int root),
       (from, counts, offsets, type, into, in_count, in_type, root),
       check_movement(comm, FLOW_FROM_ROOT, root, SENT_V, RECEIVED), from_root(comm, root, SENT_V))

MODELS(Gather, Igather, (SEND, RECEIVE, int root),
       (from, count, type, into, in_count, in_type, root),
       check_movement(comm, FLOW_TO_ROOT, root, SENT, RECEIVED), to_root(comm, root, count, type))

MODELS(Gatherv, Igatherv, (SEND, RECEIVE_V, int root),
       (from, count, type, into, in_counts, in_offsets, in_type, root),
       check_movement(comm, FLOW_TO_ROOT, root, SENT, RECEIVED_V), to_root(comm, root, count, type))

MODELS(Reduce, Ireduce,
       (const void *from, void *into, int count, MPI_Datatype type, MPI_Op op, int root),
       (from, into, count, type, op, root),
       check_reduction(comm, RECEIVERS_ROOT, root, SENT, into, op),
       to_root(comm, root, count, type))

MODELS(Allgather, Iallgather, (SEND, RECEIVE), (from, count, type, into, in_count, in_type),
       check_movement(comm, FLOW_SAME_TO_ALL, 0, SENT, RECEIVED), to_all(comm, SENT, RECEIVED))

MODELS(Allgatherv, Iallgatherv, (SEND, RECEIVE_V),
       (from, count, type, into, in_counts, in_offsets, in_type),
       check_movement(comm, FLOW_SAME_TO_ALL, 0, SENT, RECEIVED_V),
       to_all(comm, SENT, SAME(into, own_count(comm, in_counts), in_type)))

MODELS(Alltoall, Ialltoall, (SEND, RECEIVE), (from, count, type, into, in_count, in_type),
       check_movement(comm, FLOW_EACH_TO_EACH, 0, SENT, RECEIVED), to_all(comm, SENT, RECEIVED))

MODELS(Alltoallv, Ialltoallv, (SEND_V, RECEIVE_V),
       (from, counts, offsets, type, into, in_counts, in_offsets, in_type),
       check_movement(comm, FLOW_EACH_TO_EACH, 0, SENT_V, RECEIVED_V),
       to_all(comm, SENT_V, RECEIVED_V))

MODELS(Alltoallw, Ialltoallw,
       (const void *from, const int *counts, const int *offsets, const MPI_Datatype *types,
        void *into, const int *in_counts, const int *in_offsets, const MPI_Datatype *in_types),
       (from, counts, offsets, types, into, in_counts, in_offsets, in_types),
       check_movement(comm, FLOW_EACH_TO_EACH, 0, TYPED(from, counts, types),
                      TYPED(into, in_counts, in_types)),
       to_all(comm, TYPED(from, counts, types), TYPED(into, in_counts, in_types)))
