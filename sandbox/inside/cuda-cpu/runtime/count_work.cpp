// The work of a launch, and its longest chain. Each thread has a clock, which its work moves on and
// which a meeting sets to the latest of those that meet. Blocks run side by side.
#include "count_copying.hpp"
#include "count_profile.hpp"
#include "count_trace.hpp"
#include "counting.hpp"

#include <algorithm>

namespace pargrade_cuda {
namespace counting {
namespace {

// A library's chain is taken to be a tree with so many instructions at each level.
constexpr uint64_t library_level = 32;
// A thread that touches no memory may take this long to find that it has nothing to do.
constexpr uint64_t most_idle_work = 256;

struct ThreadCount {
    uint64_t clock, work;
    bool touches; // device or shared memory
    bool dozed;
};

// Clocks are never set back: a block's chain is what it adds to `latest`.
struct Clocks {
    uint64_t latest, met_at, began_at;
    uint64_t charged; // of the tally, to threads
    ThreadCount threads[most_threads];
} clocks;

struct GridCount {
    CountTally tally, *outer;
    KernelProfile *profile; // null for a library's kernel
    bool by_student;
    uint64_t work, chain, longest_block;
    uint64_t busy, busiest;   // the work of the threads that are not idle, and the most of one
    uint64_t longest_stretch; // of one thread's work between two stops
    const void *place;        // within that
} grid_count;

CopyWatch copy_watch;

uint64_t library_chain(uint64_t work) {
    return std::min(work, library_level * (64 - __builtin_clzll(work | 1)));
}

// Their names are no identifiers: "thrust::sort", "cub's Sum".
bool is_of_library(const Kernel &kernel) {
    return strpbrk(kernel.name, ": ");
}

CountLaunch launch_figures() {
    const GridCount &grid = grid_count;
    uint64_t shared_out = grid.profile ? grid.busy - grid.busiest : grid.work;
    bool computes = copy_watch.computes() || copy_watch.marks();
    return {grid.work, grid.profile ? grid.chain : library_chain(grid.work),
            computes ? shared_out : 0, computes ? 0 : shared_out, grid.place};
}

[[gnu::noinline]] void watch_access(const Access &access) {
    if (!copy_watch.computes())
        copy_watch.note(access);
    if (is_tracing())
        trace_access(access);
}

} // namespace
} // namespace counting

using counting::clocks;
using counting::grid_count;

void CountedLaunch::begin(const Kernel &kernel, const Launch &launch) {
    if (!is_counting())
        return;
    grid_count = {};
    grid_count.by_student = pargrade_count_in_students_code();
    if (!counting::is_of_library(kernel))
        grid_count.profile = &counting::profile_launch(kernel, launch);
    counting::copy_watch = {};
    clocks.charged = 0;
    grid_count.outer = pargrade_count_into(&grid_count.tally);
}

void CountedLaunch::end() {
    if (!is_counting())
        return;
    pargrade_count_into(grid_count.outer);
    count_grid_met();
    if (!grid_count.by_student && !grid_count.tally.place)
        return;
    figures = counting::launch_figures();
    if (grid_count.profile)
        counting::profile_launch_ended(*grid_count.profile, figures);
}

CountedLaunch::~CountedLaunch() {
    if (figures.work)
        pargrade_count_launch(&figures);
}

void count_block_begins() {
    clocks.began_at = clocks.met_at = clocks.latest;
    if (grid_count.profile)
        counting::trace_block_begins(*grid_count.profile, grid_count.tally);
}

void count_block_ends() {
    count_thread_stops();
    uint64_t busy_before = grid_count.busy;
    for (unsigned i = 0; i < block.size; i++) {
        counting::ThreadCount &thread = clocks.threads[i];
        uint64_t busy = thread.touches || thread.work > counting::most_idle_work ? thread.work : 0;
        grid_count.work += thread.work;
        grid_count.busy += busy;
        grid_count.busiest = std::max(grid_count.busiest, busy);
        thread = {};
    }
    grid_count.longest_block = std::max(grid_count.longest_block, clocks.latest - clocks.began_at);
    counting::copy_watch.end_block(grid_count.busy - busy_before);
    counting::trace_block_ends(grid_count.tally);
}

void count_grid_met() {
    grid_count.chain += grid_count.longest_block;
    grid_count.longest_block = 0;
}

void count_thread_stops() {
    pargrade_count_into(&grid_count.tally);
    uint64_t work = grid_count.tally.work - clocks.charged;
    if (!work)
        return;
    clocks.charged = grid_count.tally.work;
    counting::ThreadCount &thread = clocks.threads[block.number];
    bool dozes = block.warp->dozing & own_lane(), spins = dozes && thread.dozed;
    thread.dozed = dozes;
    if (spins)
        return;
    if (work > grid_count.longest_stretch) {
        grid_count.longest_stretch = work;
        grid_count.place = grid_count.tally.place;
    }
    thread.work += work;
    thread.clock = std::max(thread.clock, clocks.met_at) + work;
    clocks.latest = std::max(clocks.latest, thread.clock);
}

void count_block_met() {
    clocks.met_at = clocks.latest;
}

void count_lanes_met(const Warp &warp, Lanes lanes) {
    counting::ThreadCount *threads = clocks.threads + warp.threads->number;
    uint64_t latest = 0;
    counting::each_lane(lanes & warp.alive,
                        [&](unsigned lane) { latest = std::max(latest, threads[lane].clock); });
    counting::each_lane(lanes & warp.alive, [&](unsigned lane) { threads[lane].clock = latest; });
}

[[gnu::noinline]] void count_kernel_access(const void *address, size_t size, bool writes,
                                           Manner manner, Site site) {
    clocks.threads[block.number].touches = true;
    if (!counting::copy_watch.computes() || counting::is_tracing())
        counting::watch_access({address, size, 1, writes, manner, site});
}

void uses_block_primitive() {
    if (is_counting() && in_kernel && grid_count.profile)
        grid_count.profile->has_library_code = true;
}

void count_library_work(uint64_t work) {
    if (!is_counting() || !pargrade_count_in_students_code())
        return;
    CountLaunch figures = {work, counting::library_chain(work), work, 0, nullptr};
    pargrade_count_launch(&figures);
}

} // namespace pargrade_cuda
