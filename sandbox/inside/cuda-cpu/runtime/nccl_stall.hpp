// Tells NCCL calls that can never complete from those that are merely waiting.
#pragma once

#include "nccl_operation.hpp"

#include <list>

namespace pargrade_cuda {

// What one rank of this process found in an attempt to go on.
struct Stall {
    const Operation *first; // its oldest call
    uint64_t version;       // the board's, before the attempt
    Ranks awaited;
    bool held_by_another; // a call on another communicator is ahead of it on its stream
};
using Stalls = std::list<Stall>;

// The entry for the operation's communicator, which is made if absent.
Stall &stall_of(Stalls &stalls, const Operation &operation);

// These take the stalls of an attempt in which nothing moved.

// Tells the other ranks.
void stalls_publish(const Stalls &stalls);
// Stops the program if a rank waits for one that has gone, or only for ranks that wait likewise.
void stalls_stop_if_deadlocked(const Stalls &stalls);
// For a thread that will make no more calls until these end: if it is the only one, ranks of its
// own process cannot come either.
void stalls_stop_if_hopeless(const Stalls &stalls);
// "ncclAllReduce: ranks 0, 1 arrived; rank 2 did not".
Remark stalls_describe(const Stalls &stalls);

} // namespace pargrade_cuda
