// Writes down a rank's first messages and collectives, for the grader to compare with the others'.
#include "mpi/checks.h"

static uint16_t type_buckets[2 * RECORD_TYPES];
static const TableIndex type_index = {type_buckets, RECORD_TYPES, sizeof(RecordType),
                                      sizeof(RecordType)};

bool log_has_room(LogKind kind) {
    return record->header.log_counts[kind] < RECORD_LOG && checks_are_on();
}

LogEntry log_entry(const Operation *operation, Role role, int64_t count) {
    return (LogEntry){.communicator = operation->communicator,
                      .number = operation->number,
                      .count = count > 0 ? (uint64_t)count : 0,
                      .room = ROOM_UNKNOWN,
                      .peer = operation->peer,
                      .tag = operation->tag,
                      .function = operation->function,
                      .site = operation->site,
                      .role = role,
                      .start = rank_clock.calls};
}

// From 1, or 0 if it is not known.
static uint8_t type_number(MPI_Datatype handle) {
    const Datatype *type = datatype_of(handle);
    if (!type)
        return 0;
    record_lock();
    int position = table_find(&type_index, record->types, &record->header.type_count,
                              &type->signature, RECORD_TYPES);
    record_unlock();
    return (uint8_t)(position + 1);
}

static uint32_t append(LogKind kind, const LogEntry *entry) {
    uint32_t *count = &record->header.log_counts[kind];
    if (!log_has_room(kind) || entry->communicator == COMMUNICATOR_UNKNOWN)
        return 0;
    record->logs[kind][*count] = *entry;
    __atomic_store_n(count, *count + 1, __ATOMIC_RELEASE);
    return *count;
}

uint32_t log_add(LogKind kind, LogEntry entry, MPI_Datatype type) {
    if (!log_has_room(kind))
        return 0;
    entry.type = type_number(type);
    record_lock();
    uint32_t position = append(kind, &entry);
    record_unlock();
    return position;
}

void transfer_use(Transfer *transfer, const void *start, int count, MPI_Datatype type,
                  unsigned flags) {
    if (transfer->operation.peer == PEER_NONE)
        return;
    transfer->data.room = buffer_use(&(Buffer){start, count, type, .parts = 1, .flags = flags});
    transfer->data.start = start;
    transfer->data.count = count;
    transfer->data.type = log_has_room(LOG_MESSAGES) ? type_number(type) : 0;
}

void log_transfer(Transfer *transfer) {
    const Operation *operation = &transfer->operation;
    transfer->data.logged = 0;
    if (!log_has_room(LOG_MESSAGES) || operation->peer == PEER_NONE ||
        operation->kind == OPERATION_PROBE || operation->flags & OPERATION_EPOCH)
        return;
    LogEntry entry =
        log_entry(operation, operation->kind == OPERATION_SEND ? ROLE_SEND : ROLE_POSTED,
                  transfer->data.count);
    entry.type = transfer->data.type;
    entry.room = transfer->data.room;
    entry.number = operation->kind != OPERATION_SEND || rank_clock.is_quiet ? rank_clock.era : 0;
    transfer->data.logged = append(LOG_MESSAGES, &entry);
}

void log_arguments(uint64_t digest) {
    if (this_thread.logged)
        record->logs[LOG_COLLECTIVES][this_thread.logged - 1].count = digest | 1;
}

void log_wait(LogKind kind, uint32_t position) {
    if (position)
        record->logs[kind][position - 1].end = rank_clock.calls;
}

void log_receive_end(const Transfer *receive, Role role, int peer, int tag) {
    if (!receive->data.logged || receive->operation.kind != OPERATION_RECEIVE)
        return;
    LogEntry *entry = &record->logs[LOG_MESSAGES][receive->data.logged - 1];
    if (receive->operation.peer == PEER_ANY)
        entry->wildcard = receive->data.ignores_status ? WILDCARD_BLIND : WILDCARD_WITH_STATUS;
    entry->peer = peer;
    entry->tag = tag;
    entry->role = role;
}
