// What is known of each kernel, over all its launches. Figures in `double` come from the traced
// blocks, each weighted by the number of blocks that it stands for.
#pragma once

#include "count_flow.hpp"
#include "counting.hpp"

#include <map>
#include <unordered_set>

namespace pargrade_cuda {
namespace counting {

enum Route { global_load, global_store, global_atomic, shared_load, shared_store, shared_atomic };

inline bool is_shared(Route route) {
    return route >= shared_load;
}
inline bool is_atomic(Route route) {
    return route == global_atomic || route == shared_atomic;
}

inline unsigned lane_count(Lanes lanes) {
    return __builtin_popcount(lanes);
}
template <class Visit> void each_lane(Lanes lanes, Visit visit) {
    for (; lanes; lanes &= lanes - 1)
        visit(__builtin_ctz(lanes));
}
template <class Test> Lanes lanes_that(Lanes among, Test test) {
    Lanes found = 0;
    each_lane(among, [&](unsigned lane) { found |= static_cast<Lanes>(test(lane)) << lane; });
    return found;
}

// The requests that take more sectors or wavefronts than they need, and could be mended.
struct Waste {
    double requests, taken, needed;
    double cycles; // that it would save
};

// One access in the code. Cycles are a multiprocessor's, and only a rough guide.
struct SiteProfile {
    double requests, cycles;
    double transactions; // sectors, or wavefronts
    Waste waste;
    double strided;   // the wasteful requests whose lanes are evenly apart
    uintptr_t stride; // of the last of those
    uintptr_t last_addresses[warp_size];
    struct {
        double lanes, alike;       // alike: a request's most lanes with one address
        uint64_t traced, distinct; // updates, and their addresses in each launch; not weighted
        std::unordered_set<uintptr_t> targets; // in this launch
    } atomics;
};

enum class Parting { two_ways, by_index, by_rounds };

// The launches from one place in the program.
struct LaunchProfile {
    struct Flaw {
        double amount, most;
        uint64_t blocks, block_size, values_per_thread; // of the launch that has added most
    };
    uint64_t chain;
    Flaw narrow;                // the chains of those with too few blocks
    Flaw idle_lanes;            // the work that their blocks' empty lanes could have done
    uint64_t values_per_thread; // in the last traced one, if it had too few blocks; else 0
};

struct Sampling {
    uint64_t spacing = 1, to_skip = 0, passed = 0, steps = 0, random = 0;
};

struct KernelProfile {
    const char *name;
    uint64_t work; // of all threads, in the launches that count
    bool has_library_code;
    Flow flow;
    Sampling sampling;
    double traced_work, issued;  // by lanes, and by warps
    double loaded, first_loaded; // sectors, by loads without a stride; those new to their block
    std::unordered_set<uintptr_t> loaded_in_block;
    std::map<std::pair<Site, Route>, SiteProfile> sites;
    std::map<std::pair<unsigned, Parting>, double> lost_at; // by node, in a warp's instructions
    std::map<Site, LaunchProfile> launches;

    uint64_t threads; // of the running launch
    struct {
        Site site;
        uint64_t blocks, traced_threads;
        uint64_t accesses, bytes; // theirs, in global memory
        uint64_t sweeping;        // those that go on from the thread's last, by 1 or by the grid
        std::vector<const Region *> regions;
        uint64_t region_bytes;
    } launch;

    void launch_uses(const Region &region);
    // What the traced figures are multiplied by.
    double scale() const {
        return traced_work > 0 ? static_cast<double>(work) / traced_work : 0;
    }
};

using KernelProfiles = std::map<void (*)(const void *), KernelProfile>;

KernelProfiles &kernel_profiles();
// How many launches there have been.
uint64_t launches_so_far();

KernelProfile &profile_launch(const Kernel &kernel, const Launch &launch);
// Only for a launch that is the student's.
void profile_launch_ended(KernelProfile &kernel, const CountLaunch &figures);

} // namespace counting
} // namespace pargrade_cuda
