// Names communicators without sending a message: the ranks that make one all know its parent,
// how many collectives came before on the parent, and its members.
#include "mpi/state.h"

#include <string.h>

enum { FIXED_SLOTS = 2 }; // MPI_COMM_WORLD and MPI_COMM_SELF

typedef struct {
    int size;
    int16_t world[RECORD_RANKS];
} Members;

static MPI_Comm handles[RECORD_COMMUNICATORS]; // NULL once freed
static Members members[RECORD_COMMUNICATORS];
static int slot_count;

// Those whom a rank in a call names: the remote group, for an intercommunicator.
static void list_members(Members *out, MPI_Comm comm) {
    MPI_Group group = MPI_GROUP_NULL, world;
    int is_inter = 0, local[RECORD_RANKS], ranks[RECORD_RANKS];
    out->size = 0;
    if (PMPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS ||
        (is_inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &group) != MPI_SUCCESS)
        return;
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_size(group, &out->size);
    if (out->size > RECORD_RANKS) {
        record_note_gap(GAP_MESSAGES);
        out->size = RECORD_RANKS;
    }
    for (int i = 0; i < out->size; i++)
        local[i] = i;
    PMPI_Group_translate_ranks(group, out->size, local, world, ranks);
    for (int i = 0; i < out->size; i++)
        out->world[i] = (int16_t)(ranks[i] >= 0 && ranks[i] < RECORD_RANKS ? ranks[i] : PEER_NONE);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
}

// A freed communicator is kept for as long as can be, because other ranks may still be using it.
static int take_slot(void) {
    static int last;
    if (slot_count < RECORD_COMMUNICATORS) {
        record->header.communicator_count = (uint32_t)++slot_count;
        return slot_count - 1;
    }
    for (int tries = FIXED_SLOTS; tries < RECORD_COMMUNICATORS; tries++) {
        last = (last + 1) % (RECORD_COMMUNICATORS - FIXED_SLOTS);
        if (!handles[FIXED_SLOTS + last])
            return FIXED_SLOTS + last;
    }
    record->header.gaps |= GAP_MESSAGES;
    return FIXED_SLOTS + last;
}

static void forget(MPI_Comm comm) {
    for (int slot = FIXED_SLOTS; slot < slot_count; slot++)
        if (handles[slot] == comm)
            handles[slot] = NULL;
}

// `origin` is COMMUNICATOR_UNKNOWN for one whose making is not modelled.
static int add(MPI_Comm comm, uint64_t origin) {
    Members list;
    list_members(&list, comm);
    RecordCommunicator entry = {.id = origin};
    for (int i = 0; i < list.size; i++) {
        if (list.world[i] >= 0)
            entry.members[list.world[i] / 8] |= 1 << list.world[i] % 8;
        if (origin != COMMUNICATOR_UNKNOWN && comm != MPI_COMM_WORLD)
            entry.id = hash_mix(entry.id, (uint64_t)list.world[i]);
    }
    record_lock();
    forget(comm);
    int slot = take_slot();
    members[slot].size = list.size;
    memcpy(members[slot].world, list.world, (size_t)list.size * sizeof *list.world);
    record->communicators[slot] = entry;
    __atomic_store_n(&handles[slot], comm, __ATOMIC_RELEASE);
    record_unlock();
    return slot;
}

void communicators_start(void) {
    add(MPI_COMM_WORLD, COMMUNICATOR_WORLD);
    add(MPI_COMM_SELF, hash_mix(COMMUNICATOR_WORLD, 0));
}

int communicator_find(MPI_Comm comm) {
    if (!comm || comm == MPI_COMM_NULL)
        return -1;
    for (int slot = 0; slot < slot_count; slot++)
        if (__atomic_load_n(&handles[slot], __ATOMIC_ACQUIRE) == comm)
            return slot;
    return add(comm, COMMUNICATOR_UNKNOWN);
}

int communicator_world_rank(int slot, int local) {
    bool exists = slot >= 0 && local >= 0 && local < members[slot].size;
    return exists ? members[slot].world[local] : PEER_NONE;
}

void collective_begin(MPI_Comm comm, int root) {
    Transfer transfer = transfer_of(OPERATION_COLLECTIVE, comm, MPI_PROC_NULL, 0, 0);
    Operation *operation = &transfer.operation;
    unsigned flags = this_thread.function->flags;
    operation->local_peer = root;
    operation->flags = flags & FUNCTION_NEIGHBOURS ? OPERATION_MAY_END_ALONE : 0;
    record_lock();
    record->header.collectives += (flags & FUNCTION_MOVES_DATA) != 0;
    if (transfer.slot >= 0) {
        RecordCommunicator *entry = &record->communicators[transfer.slot];
        operation->number = ++entry->collectives;
        entry->history[operation->number % RECORD_HISTORY] =
            (RecordCollective){operation->function, root};
    }
    call_wait_for(operation);
    record_unlock();
}

void collective_end(int result, MPI_Comm comm, const MPI_Request *request, const MPI_Comm *made) {
    if (call_checked(result) != MPI_SUCCESS)
        return;
    Transfer transfer = {.operation = this_thread.call->operations[0],
                         .slot = communicator_find(comm)};
    const Operation *operation = &transfer.operation;
    if (request) {
        record_lock();
        request_add(&transfer, request);
        record_unlock();
    } else if (made && *made != MPI_COMM_NULL && operation->communicator != COMMUNICATOR_UNKNOWN) {
        add(*made, hash_mix(operation->communicator, operation->number));
    }
}

static int free_by(int (*function)(MPI_Comm *), MPI_Comm *comm) {
    record_lock();
    if (comm)
        forget(*comm);
    record_unlock();
    return call_checked(function(comm));
}

DECLARE_MODEL(Comm_free);
int model_Comm_free(MPI_Comm *comm) {
    return free_by(PMPI_Comm_free, comm);
}

DECLARE_MODEL(Comm_disconnect);
int model_Comm_disconnect(MPI_Comm *comm) {
    return free_by(PMPI_Comm_disconnect, comm);
}
