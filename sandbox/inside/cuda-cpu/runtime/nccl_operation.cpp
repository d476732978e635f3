// In each round of a collective every rank puts a piece of its input into its outbox, and then
// takes what it needs from all outboxes. Reductions go in the order of the ranks, so every rank
// gets the same bits.
#include "nccl_operation.hpp"

#include "count_nccl.hpp"
#include "pace.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace pargrade_cuda {
namespace {

size_t share_of(const Signature &signature) {
    return signature.count * type_size(signature.type);
}

// Whether an input holds a share for every rank, and whether a result holds one from every rank.
bool deals_out(Kind kind) {
    return kind == Kind::reduce_scatter || kind == Kind::scatter || kind == Kind::all_to_all;
}

bool collects(Kind kind) {
    return kind == Kind::all_gather || kind == Kind::gather || kind == Kind::all_to_all ||
           kind == Kind::split;
}

bool contributes(const Signature &signature, int rank) {
    Kind kind = signature.kind;
    return kind == Kind::broadcast || kind == Kind::scatter ? rank == signature.root
                                                            : kind != Kind::receive;
}

size_t input_size(const Operation &operation) {
    return share_of(operation.signature) *
           (deals_out(operation.signature.kind) ? operation.comm->ranks : 1);
}

template <class Test> Ranks ranks_where(const Board &board, Test test) {
    Ranks found = 0;
    for (int rank = 0; rank < board.ranks; rank++)
        found |= static_cast<Ranks>(test(board.members[rank])) << rank;
    return found;
}

void check_agreement(const Operation &operation, uint64_t number) {
    const ncclComm &comm = *operation.comm;
    const Signature &own = operation.signature;
    for (int rank = 0; rank < comm.ranks; rank++) {
        const Signature &other = comm.board->members[rank].begun[number % 2];
        bool copies = own.kind > Kind::reduce_scatter; // then only the bytes matter
        if (other.kind == own.kind && other.root == own.root && other.reduction == own.reduction &&
            share_of(other) == share_of(own) && (copies || other.type == own.type))
            continue;
        Remark remark = {
            format("%s can never complete: rank %d arrived with %s; rank %d did not, and calls %s",
                   operation.name, comm.rank, signature_title(own).c_str(), rank,
                   signature_title(other).c_str()),
            operation.frames};
        comm.board->unlock();
        stop_on_deadlock(remark);
    }
}

void take_piece(const Operation &operation, size_t size) {
    const ncclComm &comm = *operation.comm;
    const Signature &signature = operation.signature;
    size_t share = share_of(signature), wanted = deals_out(signature.kind) ? comm.rank * share : 0;
    size_t start = std::max(operation.done, wanted),
           end = std::min(operation.done + size, wanted + share);
    if (start >= end || !bytes_given(operation))
        return;
    for (int rank = 0; rank < comm.ranks; rank++) {
        const char *from = comm.board->outbox(rank) + (start - operation.done);
        char *to = operation.to + (start - wanted) + (collects(signature.kind) ? rank * share : 0);
        if (rank && signature.kind >= Kind::all_reduce && signature.kind <= Kind::reduce_scatter)
            reduce_into(to, from, end - start, signature, rank == comm.ranks - 1 ? comm.ranks : 1);
        else if (contributes(signature, rank))
            memcpy(to, from, end - start);
    }
}

bool advance_round(Operation &operation) {
    ncclComm &comm = *operation.comm;
    Board &board = *comm.board;
    Member &self = comm.self();
    size_t size = std::min(board.piece_size(), input_size(operation) - operation.done);
    bool writing = self.written == self.read;
    operation.awaited = ranks_where(board, [&](const Member &member) {
        return (writing ? member.read : member.written) < self.written;
    });
    if (operation.awaited)
        return false;
    PacedBytes paced(input_size(operation));
    if (writing) {
        if (bytes_taken(operation))
            memcpy(board.outbox(comm.rank), operation.from + operation.done, size);
        self.written++;
    } else {
        take_piece(operation, size);
        operation.done += size;
        operation.finished = operation.done == input_size(operation);
        self.read++;
    }
    return true;
}

bool advance_collective(Operation &operation) {
    Member &self = operation.comm->self();
    if (!operation.begun) {
        self.begun[++self.arrived % 2] = operation.signature;
        self.issued[self.arrived % 2] = operation.issued;
        return operation.begun = true;
    }
    operation.awaited = ranks_where(*operation.comm->board, [&](const Member &member) {
        return member.arrived < self.arrived;
    });
    if (operation.awaited)
        return false;
    if (!operation.done)
        check_agreement(operation, self.arrived);
    for (int rank = 0; rank < operation.comm->ranks; rank++)
        operation_follows(operation, operation.comm->board->members[rank].issued[self.arrived % 2]);
    operation.finished = !input_size(operation);
    return operation.finished || advance_round(operation);
}

// A send ends when its last piece has been taken: NCCL does not promise to buffer any.
bool advance_send(Operation &operation, Channel &channel, char *data) {
    size_t total = share_of(operation.signature);
    if (channel.full)
        return false;
    if (operation.begun && operation.done == total)
        return operation.finished = true;
    size_t size = std::min(operation.comm->board->piece_size(), total - operation.done);
    PacedBytes paced(total);
    if (size)
        memcpy(data, operation.from + operation.done, size);
    operation.done += size;
    channel = {true, total, operation.issued};
    return operation.begun = true;
}

bool advance_receive(Operation &operation, Channel &channel, const char *data) {
    size_t total = share_of(operation.signature);
    if (!channel.full)
        return false;
    if (channel.message_size != total) {
        Remark remark = {format("ncclRecv on rank %d expects %zu bytes, but rank %d sends %zu",
                                operation.comm->rank, total, operation.signature.root,
                                channel.message_size),
                         operation.frames};
        operation.comm->board->unlock();
        stop_on_finding(remark);
    }
    size_t size = std::min(operation.comm->board->piece_size(), total - operation.done);
    PacedBytes paced(total);
    if (size)
        memcpy(operation.to + operation.done, data, size);
    operation.done += size;
    operation.finished = operation.done == total;
    operation_follows(operation, channel.sent);
    channel.full = false;
    return true;
}

bool advance_message(Operation &operation) {
    Board &board = *operation.comm->board;
    int self = operation.comm->rank, peer = operation.signature.root;
    operation.awaited = Ranks(1) << peer;
    if (operation.signature.kind == Kind::send)
        return advance_send(operation, board.channels[self][peer], board.channel_data(self, peer));
    return advance_receive(operation, board.channels[peer][self], board.channel_data(peer, self));
}

} // namespace

size_t bytes_taken(const Operation &operation) {
    return contributes(operation.signature, operation.comm->rank) ? input_size(operation) : 0;
}

size_t bytes_given(const Operation &operation) {
    const Signature &signature = operation.signature;
    bool for_root = signature.kind == Kind::reduce || signature.kind == Kind::gather;
    if (signature.kind == Kind::send || (for_root && operation.comm->rank != signature.root))
        return 0;
    return share_of(signature) * (collects(signature.kind) ? operation.comm->ranks : 1);
}

bool operation_advance(Operation &operation) {
    Board &board = *operation.comm->board;
    std::lock_guard<Board> hold(board);
    bool advanced = operation.signature.kind >= Kind::send ? advance_message(operation)
                                                           : advance_collective(operation);
    board.version += advanced;
    return advanced;
}

} // namespace pargrade_cuda
