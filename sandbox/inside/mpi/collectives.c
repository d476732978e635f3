// Says, before a collective starts, which of its arguments count on this rank: their buffers are
// checked, and their data is logged.
#include "collective_models.h"

// In an intercommunicator, and with a root that is not there, nothing is checked.
static bool find_place(Place *out, MPI_Comm comm, int root) {
    if ((!log_has_room(LOG_COLLECTIVES) && !call_is_checked()) || communicator_find(comm) < 0)
        return false;
    *out = place_in(comm);
    return root >= 0 && root < out->size;
}

static void log_share(Role role, int peer, int count, MPI_Datatype type) {
    LogEntry entry = log_entry(&this_thread.call->operations[0], role, count);
    entry.peer = peer;
    log_add(LOG_COLLECTIVES, entry, type);
}

// With one rank, or with each.
static void use(Place place, Role role, int peer, Buffer buffer, int parts, unsigned flags) {
    buffer.parts = parts;
    buffer.flags = flags | (role == ROLE_RECEIVE ? USE_WRITES : 0);
    buffer_use(&buffer);
    if (!buffer.counts)
        log_share(role, peer == PEER_ANY ? peer : communicator_world_rank(place.slot, peer),
                  buffer.count, buffer.type);
    for (int i = 0; buffer.counts && i < parts; i++)
        log_share(role, communicator_world_rank(place.slot, i), buffer.counts[i],
                  buffer.types ? buffer.types[i] : buffer.type);
}

void check_broadcast(MPI_Comm comm, int root, Buffer data) {
    Place place;
    if (!find_place(&place, comm, root))
        return;
    if (place.rank == root)
        use(place, ROLE_SEND, PEER_ANY, data, 1, 0);
    else
        use(place, ROLE_RECEIVE, root, data, 1, 0);
}

void check_movement(MPI_Comm comm, Flow flow, int root, Buffer sent, Buffer received) {
    Place place;
    if (!find_place(&place, comm, root))
        return;
    bool is_root = place.rank == root, in_place = sent.start == MPI_IN_PLACE;
    bool sends_each = flow == FLOW_FROM_ROOT || flow == FLOW_EACH_TO_EACH;
    unsigned flags = flow == FLOW_EACH_TO_EACH ? 0 : USE_IN_PLACE;
    if (in_place && flow != FLOW_EACH_TO_EACH)
        flags |= USE_PARTLY;
    if (in_place && flow == FLOW_EACH_TO_EACH)
        sent = (Buffer){.count = received.count,
                        .type = received.type,
                        .counts = received.counts,
                        .types = received.types};
    else if (in_place && flow == FLOW_SAME_TO_ALL)
        sent = SAME(NULL, received.counts ? received.counts[place.rank] : received.count,
                    received.type);
    if (sent.start != MPI_IN_PLACE && (flow != FLOW_FROM_ROOT || is_root))
        use(place, ROLE_SEND, flow == FLOW_TO_ROOT ? root : PEER_ANY, sent,
            sends_each ? place.size : 1, received.start == MPI_IN_PLACE ? USE_PARTLY : 0);
    if (received.start != MPI_IN_PLACE && (flow != FLOW_TO_ROOT || is_root))
        use(place, ROLE_RECEIVE, flow == FLOW_FROM_ROOT ? root : PEER_ANY, received,
            flow == FLOW_FROM_ROOT ? 1 : place.size, flags);
}

static Reduction reduction_of(MPI_Op op) {
#define REDUCTION_HANDLE(name) MPI_##name,
    static const MPI_Op HANDLES[] = {REDUCTIONS(REDUCTION_HANDLE)};
    Reduction reduction = 0;
    while (reduction < REDUCTION_OTHER && HANDLES[reduction] != op)
        reduction++;
    return reduction;
}

// `receives` is how many of the `count` results this rank gets.
static void use_in_reduction(Buffer sent, void *into, int receives, MPI_Op op) {
    sent.parts = 1;
    sent.flags = reduction_of(op) <= REDUCTION_PROD ? USE_REDUCES | USE_COMPUTES : USE_REDUCES;
    if (op == MPI_REPLACE || op == MPI_NO_OP)
        REPORT(SEVERITY_ERROR, "%s is told %s, which is only for one-sided calls",
               site_function(this_thread.call->site),
               op == MPI_NO_OP ? "MPI_NO_OP" : "MPI_REPLACE");
    buffer_use(&sent);
    buffer_use(&(Buffer){into, receives, sent.type, .parts = 1,
                         .flags = sent.flags | USE_WRITES | USE_IN_PLACE});
    LogEntry entry = log_entry(&this_thread.call->operations[0], ROLE_REDUCE, sent.count);
    entry.tag = reduction_of(op);
    if (op != MPI_OP_NULL)
        log_add(LOG_COLLECTIVES, entry, sent.type);
}

void check_reduction(MPI_Comm comm, Receivers receivers, int root, Buffer sent, void *into,
                     MPI_Op op) {
    Place place;
    if (!find_place(&place, comm, root))
        return;
    bool receives =
        receivers == RECEIVERS_ALL || (receivers == RECEIVERS_ROOT) == (place.rank == root);
    use_in_reduction(sent, into, receives ? sent.count : 0, op);
}

static void check_scattered_reduction(MPI_Comm comm, Buffer sent, void *into, MPI_Op op) {
    Place place;
    if (!find_place(&place, comm, 0))
        return;
    int64_t total = 0;
    for (int i = 0; i < place.size; i++)
        total += sent.counts ? sent.counts[i] : sent.count;
    if (total <= INT32_MAX)
        use_in_reduction(SAME(sent.start, (int)total, sent.type), into,
                         sent.counts ? sent.counts[place.rank] : sent.count, op);
}

#define REDUCTION const void *from, void *into, int count, MPI_Datatype type, MPI_Op op
#define REDUCTION_MODELS(name, twin, receivers)                                                    \
    MODELS(name, twin, (REDUCTION), (from, into, count, type, op),                                 \
           check_reduction(comm, receivers, 0, SAME(from, count, type), into, op), (void)0)

REDUCTION_MODELS(Allreduce, Iallreduce, RECEIVERS_ALL)
REDUCTION_MODELS(Scan, Iscan, RECEIVERS_ALL)
REDUCTION_MODELS(Exscan, Iexscan, RECEIVERS_OTHERS)

MODELS(Reduce_scatter_block, Ireduce_scatter_block, (REDUCTION), (from, into, count, type, op),
       check_scattered_reduction(comm, SAME(from, count, type), into, op), (void)0)

MODELS(Reduce_scatter, Ireduce_scatter,
       (const void *from, void *into, const int *counts, MPI_Datatype type, MPI_Op op),
       (from, into, counts, type, op),
       check_scattered_reduction(comm, VARIED(from, counts, NULL, type), into, op), (void)0)
