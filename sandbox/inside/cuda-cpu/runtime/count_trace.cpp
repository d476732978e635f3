#include "count_trace.hpp"

#include "count_warps.hpp"

#include <algorithm>

namespace pargrade_cuda {
namespace counting {

KernelProfile *traced_kernel;

namespace {

// After so many steps, a kernel's traced blocks lie further apart.
constexpr uint64_t steps_per_spacing = 1 << 17, spacing_growth = 4;
constexpr size_t most_steps_in_block = 1 << 20, most_bytes_of_access = 64;

Trail *trails;
size_t most_steps_in_trail;

Trail *open_trail() {
    Trail &trail = trails[block.number];
    trail.is_cut = trail.steps.size() >= most_steps_in_trail;
    return trail.is_cut ? nullptr : &trail;
}

void trace_node(const void *place, uint64_t work) {
    if (Trail *trail = open_trail()) {
        trail->node = traced_kernel->flow.enter(trail->node, place, work);
        trail->steps.push_back({nullptr, trail->node, 0, 0});
    }
}

Route route_of(const Region &region, const Access &access) {
    if (access.manner >= Manner::atomic)
        return region.space == Space::shared ? shared_atomic : global_atomic;
    if (region.space == Space::shared)
        return access.writes ? shared_store : shared_load;
    return access.writes ? global_store : global_load;
}

// The gaps vary, so that they do not fall in with the width of a grid.
void choose_next_block(Sampling &sampling, uint64_t steps) {
    if ((sampling.steps += steps) >= steps_per_spacing) {
        sampling.spacing *= spacing_growth;
        sampling.steps = 0;
    }
    sampling.random = sampling.random * 6364136223846793005 + 1442695040888963407;
    sampling.to_skip = sampling.spacing / 2 + (sampling.random >> 32) % sampling.spacing;
    sampling.passed = 0;
}

} // namespace

void trace_block_begins(KernelProfile &kernel, CountTally &tally) {
    if (kernel.sampling.passed++ < kernel.sampling.to_skip)
        return;
    trails = trails ? trails : new Trail[most_threads]();
    most_steps_in_trail = most_steps_in_block / block.size;
    traced_kernel = &kernel;
    kernel.launch.traced_threads += block.size;
    tally.follow = trace_node;
}

// A struct that is moved as a whole goes in words, which are joined again where a GPU could.
void trace_access(const Access &access) {
    const Region *region = region_near(access.address);
    Trail *trail = open_trail();
    if (!region || region->space == Space::constant || !trail || trail->steps.empty())
        return;
    traced_kernel->launch_uses(*region);
    auto address = reinterpret_cast<uintptr_t>(access.address);
    size_t size = access.size;
    size_t piece = size <= 16 && !(size & (size - 1)) && !(address % size) ? size
                   : (size | address) % 4                                  ? 1
                                                                           : 4;
    for (size_t at = 0; at < std::min(size, most_bytes_of_access); at += piece)
        trail->steps.push_back({access.site, address + at, piece, route_of(*region, access)});
}

void trace_block_ends(CountTally &tally) {
    if (!is_tracing())
        return;
    KernelProfile &kernel = *traced_kernel;
    traced_kernel = nullptr;
    tally.follow = nullptr;
    kernel.flow.update_ranks();
    kernel.loaded_in_block.clear();
    for (unsigned first = 0; first < block.size; first += warp_size)
        replay_warp(kernel, trails + first, first, static_cast<double>(kernel.sampling.passed));
    uint64_t steps = 0;
    for (Trail *trail = trails; trail < trails + block.size; trail++) {
        steps += trail->steps.size();
        trail->steps.clear();
        trail->node = Flow::start;
        trail->is_cut = false;
    }
    choose_next_block(kernel.sampling, steps);
}

} // namespace counting
} // namespace pargrade_cuda
