// Writes down all that the threads of some blocks do. The sample is the same in every run: a
// kernel's first blocks, and then ever fewer of them.
#pragma once

#include "count_profile.hpp"

namespace pargrade_cuda {
namespace counting {

// A thread enters a node, or makes an access within it.
struct TraceStep {
    Site site;           // null for a node
    uint64_t value : 48; // the node, or the address
    uint64_t size : 8;
    uint64_t route : 8;
};

struct Trail {
    std::vector<TraceStep> steps;
    unsigned node; // the last
    bool is_cut;
};

extern KernelProfile *traced_kernel;

inline bool is_tracing() {
    return traced_kernel;
}

void trace_block_begins(KernelProfile &kernel, CountTally &tally);
void trace_access(const Access &access);
// Adds what the block's warps have done to its kernel's profile.
void trace_block_ends(CountTally &tally);

} // namespace counting
} // namespace pargrade_cuda
