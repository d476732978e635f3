// The memory that the ranks of a communicator share. It starts as zeros.
#pragma once

#include "../../count/count.h"
#include "../include/nccl.h"
#include "events.hpp"

#include <atomic>
#include <memory>

namespace pargrade_cuda {

constexpr int most_ranks = 64;
using Ranks = uint64_t; // a bit for each

enum class Kind {
    join,
    split,
    all_reduce,
    reduce,
    reduce_scatter,
    broadcast,
    all_gather,
    gather,
    scatter,
    all_to_all,
    send,
    receive
};

// What all ranks of a collective have to agree on.
struct Signature {
    Kind kind;
    size_t count;
    ncclDataType_t type;
    ncclRedOp_t reduction;
    int root; // or the peer
};

struct Member {
    bool joined, gone;
    uint64_t arrived;       // how many collectives it has begun
    Signature begun[2];     // the last two, since nobody is more than one ahead
    CountStamp issued[2];   // when they were
    uint64_t written, read; // rounds of its outbox, over all collectives
    uint64_t stuck_at;      // one more than the board's version when it last could do nothing
    Ranks awaited;          // whom it then waited for
    Signature stuck_in;
};

// Holds one piece of a message from one rank to another.
struct Channel {
    bool full;
    size_t message_size;
    CountStamp sent;
};

struct Board {
    std::atomic<bool> locked;
    int ranks;
    uint64_t version; // moves on with every change that may let a rank go on
    Member members[most_ranks];
    Channel channels[most_ranks][most_ranks];

    void lock();
    void unlock();
    size_t piece_size() const;
    char *outbox(int rank);
    char *channel_data(int from, int to);
};

// Maps the board called `name`, making it if need be. An empty name gives one for this process.
std::shared_ptr<Board> board_open(const std::string &name, int ranks);
// Takes the name away; those who have the board keep it.
void board_unlink(const std::string &name);

} // namespace pargrade_cuda

struct ncclComm {
    std::shared_ptr<pargrade_cuda::Board> board;
    std::string name; // "" when all ranks are in this process
    int rank, ranks, device;

    pargrade_cuda::Member &self() const {
        return board->members[rank];
    }
};
