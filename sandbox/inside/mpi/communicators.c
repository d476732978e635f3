// Names communicators without sending a message: the ranks that make one all know its parent,
// how many collectives came before on the parent, and its members.
#include "mpi/checks.h"

#include <string.h>

#define ORIGIN_NONE UINT64_C(2)

enum { FIXED_SLOTS = 2 }; // MPI_COMM_WORLD and MPI_COMM_SELF

typedef struct {
    int size;
    bool is_inter;
    int16_t world[RECORD_RANKS];
} Members;

static MPI_Comm handles[RECORD_COMMUNICATORS]; // NULL once freed
static Members members[RECORD_COMMUNICATORS];
static int slot_count;

static bool is_intercommunicator(MPI_Comm comm) {
    int is_inter = 0;
    PMPI_Comm_test_inter(comm, &is_inter);
    return is_inter;
}

// Those whom a rank in a call names: the remote group, for an intercommunicator.
static void list_members(Members *out, MPI_Comm comm, bool is_inter) {
    MPI_Group group = MPI_GROUP_NULL, world;
    int local[RECORD_RANKS], ranks[RECORD_RANKS];
    out->size = 0;
    if ((is_inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &group) != MPI_SUCCESS)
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

static void mark_members(RecordCommunicator *entry, const Members *list) {
    for (int i = 0; i < list->size; i++)
        if (list->world[i] >= 0)
            entry->members[list->world[i] / 8] |= 1 << list->world[i] % 8;
}

// The same on both sides of an intercommunicator.
static uint64_t hash_members(uint64_t hash, const RecordCommunicator *entry) {
    for (int rank = 0; rank < RECORD_RANKS; rank++)
        if (entry->members[rank / 8] >> rank % 8 & 1)
            hash = hash_mix(hash, (uint64_t)rank);
    return hash;
}

// One without a parent is named by its members, and by how many like it they have made before.
static uint64_t name_orphan(const RecordCommunicator *entry) {
    static uint64_t kinds[RECORD_COMMUNICATORS], made[RECORD_COMMUNICATORS];
    uint64_t kind = hash_members(ORIGIN_NONE, entry);
    for (int i = 0; i < RECORD_COMMUNICATORS; i++) {
        if (made[i] && kinds[i] != kind)
            continue;
        kinds[i] = kind;
        return hash_mix(kind, ++made[i]);
    }
    record->header.gaps |= GAP_MESSAGES;
    return COMMUNICATOR_UNKNOWN;
}

// `handle` has the ranks of `comm`. `origin` is COMMUNICATOR_UNKNOWN if its making is not modelled.
static int add_as(MPI_Comm handle, MPI_Comm comm, uint64_t origin) {
    Members list;
    RecordCommunicator entry = {.id = origin};
    bool is_inter = is_intercommunicator(comm);
    list_members(&list, comm, false);
    mark_members(&entry, &list);
    if (is_inter) {
        list_members(&list, comm, true);
        mark_members(&entry, &list);
    }
    record_lock();
    if (origin == ORIGIN_NONE)
        entry.id = name_orphan(&entry);
    else if (origin != COMMUNICATOR_UNKNOWN && handle != MPI_COMM_WORLD)
        entry.id = hash_members(origin, &entry);
    forget(handle);
    int slot = take_slot();
    members[slot].size = list.size;
    members[slot].is_inter = is_inter;
    memcpy(members[slot].world, list.world, (size_t)list.size * sizeof *list.world);
    record->communicators[slot] = entry;
    __atomic_store_n(&handles[slot], handle, __ATOMIC_RELEASE);
    record_unlock();
    return slot;
}

static int add(MPI_Comm comm, uint64_t origin) {
    return add_as(comm, comm, origin);
}

static uint64_t origin_by(const Operation *collective) {
    return collective->communicator == COMMUNICATOR_UNKNOWN
               ? COMMUNICATOR_UNKNOWN
               : hash_mix(collective->communicator, collective->number);
}

void communicator_add_window(MPI_Comm window, MPI_Comm comm) {
    add_as(window, comm, origin_by(&this_thread.call->operations[0]));
}

void communicator_forget(MPI_Comm comm) {
    record_lock();
    forget(comm);
    record_unlock();
}

Place place_in(MPI_Comm comm) {
    Place place = {communicator_find(comm), -1, 0};
    if (!members[place.slot].is_inter) {
        PMPI_Comm_rank(comm, &place.rank);
        PMPI_Comm_size(comm, &place.size);
    }
    return place;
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
    // The two sides of an intercommunicator name a root differently.
    if (transfer.slot >= 0 && members[transfer.slot].is_inter)
        root = ROOT_NONE;
    operation->local_peer = root;
    operation->flags = flags & FUNCTION_NEIGHBOURS ? OPERATION_MAY_END_ALONE : 0;
    record_lock();
    record->header.collectives += (flags & FUNCTION_MOVES_DATA) != 0;
    if (transfer.slot >= 0) {
        RecordCommunicator *entry = &record->communicators[transfer.slot];
        operation->number = ++entry->collectives;
        entry->history[operation->number % RECORD_HISTORY] =
            (RecordCollective){operation->function, root, operation->site};
    }
    call_wait_for(operation);
    record_unlock();
    LogEntry entry = log_entry(operation, ROLE_CALL, 0);
    entry.tag = root;
    this_thread.logged = log_add(LOG_COLLECTIVES, entry, NULL);
}

void collective_end(int result, MPI_Comm comm, const MPI_Request *request, const MPI_Comm *made) {
    if (call_checked(result) != MPI_SUCCESS)
        return;
    Transfer transfer = {.operation = this_thread.call->operations[0],
                         .slot = communicator_find(comm)};
    const Operation *operation = &transfer.operation;
    if (request) {
        record_lock();
        if (pending_hand_over(*request, PEER_NONE))
            transfer.operation.flags |= OPERATION_WRITES;
        request_add(&transfer, request);
        record_unlock();
        return;
    }
    clock_start_era(operation);
    if (!(operation->flags & OPERATION_MAY_END_ALONE))
        log_wait(LOG_COLLECTIVES, this_thread.logged);
    if (made && *made != MPI_COMM_NULL && operation->communicator != COMMUNICATOR_UNKNOWN)
        add(*made, origin_by(operation));
}

static int free_by(int (*function)(MPI_Comm *), MPI_Comm *comm) {
    if (comm)
        communicator_forget(*comm);
    return call_checked(function(comm));
}

// Threads may make theirs in another order on each rank.
static int add_orphan(int result, const MPI_Comm *made) {
    if (call_checked(result) == MPI_SUCCESS && *made != MPI_COMM_NULL && calls_are_in_order())
        add(*made, ORIGIN_NONE);
    clock_note_news();
    return result;
}

DECLARE_MODEL(Intercomm_create);
int model_Intercomm_create(MPI_Comm local, int leader, MPI_Comm bridge, int remote_leader, int tag,
                           MPI_Comm *made) {
    return add_orphan(PMPI_Intercomm_create(local, leader, bridge, remote_leader, tag, made), made);
}

DECLARE_MODEL(Comm_create_group);
int model_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made) {
    return add_orphan(PMPI_Comm_create_group(comm, group, tag, made), made);
}

DECLARE_MODEL(Cart_create);
int model_Cart_create(MPI_Comm comm, int count, const int *sizes, const int *periods, int reorder,
                      MPI_Comm *made) {
    uint64_t digest = 0;
    buffer_check_list(sizes, count, sizeof *sizes, "sizes");
    buffer_check_list(periods, count, sizeof *periods, "periods");
    for (int i = 0; sizes && i < count; i++)
        digest = hash_mix(digest, (uint64_t)sizes[i]);
    log_arguments(digest);
    return PMPI_Cart_create(comm, count, sizes, periods, reorder, made);
}

DECLARE_MODEL(Comm_free);
int model_Comm_free(MPI_Comm *comm) {
    return free_by(PMPI_Comm_free, comm);
}

DECLARE_MODEL(Comm_disconnect);
int model_Comm_disconnect(MPI_Comm *comm) {
    return free_by(PMPI_Comm_disconnect, comm);
}
