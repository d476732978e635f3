// Counts point-to-point messages: in all, by peer, by size and by channel.
#include "mpi/checks.h"

static uint16_t channel_buckets[2 * RECORD_CHANNELS], size_buckets[2 * RECORD_SIZES];
static const TableIndex channel_index = {channel_buckets, RECORD_CHANNELS, sizeof(RecordChannel),
                                         offsetof(RecordChannel, sent)};
static const TableIndex size_index = {size_buckets, RECORD_SIZES, sizeof(uint64_t),
                                      sizeof(uint64_t)};

uint64_t message_bytes(int count, MPI_Datatype type) {
    MPI_Count size = 0;
    if (count > 0 && type && type != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(type, &size);
    return size > 0 ? (uint64_t)size * (uint64_t)count : 0;
}

Transfer transfer_of(OperationKind kind, MPI_Comm comm, int peer, int tag, uint64_t bytes) {
    int slot = communicator_find(comm);
    bool from_any = kind != OPERATION_SEND && peer == MPI_ANY_SOURCE;
    Operation operation = {
        .communicator = slot < 0 ? COMMUNICATOR_UNKNOWN : record->communicators[slot].id,
        .bytes = bytes,
        .peer = from_any ? PEER_ANY : communicator_world_rank(slot, peer),
        .local_peer = peer == MPI_PROC_NULL ? PEER_NONE : peer,
        .tag = tag == MPI_ANY_TAG ? TAG_ANY : tag,
        .function = this_thread.call->function,
        .site = this_thread.call->site,
        .kind = kind,
    };
    return (Transfer){.operation = operation, .slot = slot, .data.room = ROOM_UNKNOWN};
}

static RecordChannel *find_channel(uint64_t communicator, int peer, int tag) {
    if (communicator == COMMUNICATOR_UNKNOWN)
        return NULL;
    RecordChannel key = {.communicator = communicator, .peer = peer, .tag = tag};
    int position = table_find(&channel_index, record->channels, &record->header.channel_count, &key,
                              RECORD_CHANNELS);
    if (position < 0)
        record->header.gaps |= GAP_MESSAGES;
    return position < 0 ? NULL : &record->channels[position];
}

static void count_traffic(const Operation *send) {
    RecordHeader *header = &record->header;
    header->messages_sent++;
    header->bytes_sent += send->bytes;
    record->sent_to[send->peer].messages++;
    record->sent_to[send->peer].bytes += send->bytes;
    if (table_find(&size_index, record->sizes, &header->size_count, &send->bytes, RECORD_SIZES) < 0)
        header->gaps |= GAP_SIZES;
}

static void start_send(Operation *send) {
    if (!(send->flags & OPERATION_EPOCH))
        count_traffic(send);
    RecordChannel *channel = find_channel(send->communicator, send->peer, send->tag);
    if (channel) {
        channel->function = send->function;
        channel->site = send->site;
        send->number = ++channel->sent;
    }
}

void transfer_start(Transfer *transfer) {
    static uint64_t receives;
    Operation *operation = &transfer->operation;
    if (operation->kind != OPERATION_SEND)
        operation->number = ++receives;
    else if (operation->peer != PEER_NONE)
        start_send(operation);
    if (operation->peer == PEER_ANY)
        record->header.gaps |= GAP_CHOICES;
    log_transfer(transfer);
}

void transfer_end(const Transfer *transfer, const MPI_Status *status) {
    const Operation *receive = &transfer->operation;
    if (receive->kind != OPERATION_SEND || receive->flags & OPERATION_SYNCHRONOUS)
        clock_note_news();
    if (receive->kind != OPERATION_RECEIVE || receive->peer == PEER_NONE)
        return;
    record->header.messages_received += !(receive->flags & OPERATION_EPOCH);
    int peer = receive->peer;
    if (peer == PEER_ANY && transfer->slot >= 0 &&
        record->communicators[transfer->slot].id == receive->communicator)
        peer = communicator_world_rank(transfer->slot, status->MPI_SOURCE);
    if (peer < 0) {
        record->header.gaps |= GAP_MESSAGES;
        return;
    }
    int tag = receive->tag == TAG_ANY ? status->MPI_TAG : receive->tag;
    log_receive_end(transfer, ROLE_RECEIVE, peer, tag);
    if (receive->peer == PEER_ANY)
        wildcard_note_sender(transfer, peer);
    RecordChannel *channel = find_channel(receive->communicator, peer, tag);
    if (channel)
        channel->received++;
}
