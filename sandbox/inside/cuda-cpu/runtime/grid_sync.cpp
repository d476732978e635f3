// A grid-wide barrier needs all blocks at once, and there is room for one. So a block that reaches
// it is copied out, stacks and all, and copied back to the same addresses when the others have too.
#include "grid_sync.hpp"

#include "block.hpp"
#include "counting.hpp"
#include "races.hpp"
#include "regions.hpp"

#include <cstring>
#include <vector>

namespace pargrade_cuda {
namespace {

// More than any GPU holds at once.
constexpr uint64_t most_resident_threads = 1 << 19;
// For the frames of the barrier and the switch, below that of grid_barrier.
constexpr size_t room_to_wait = 1024;

struct Piece {
    void *address;
    std::string bytes;
};

struct Parked {
    std::vector<Piece> pieces;
    std::vector<Region *> used; // shared memory

    void keep(void *address, size_t size) {
        pieces.push_back({address, std::string(static_cast<const char *>(address), size)});
    }
};

struct Waiter {
    Fiber *fiber;
    char *frame;
};

struct GridBarrier {
    std::vector<Waiter> waiters; // of the block that runs
    std::vector<Parked> parked;
};

GridBarrier &grid_state() {
    static auto *state = new GridBarrier;
    return *state;
}

Parked copy_block_out() {
    Parked parked;
    parked.keep(&block, offsetof(Block, threads) + block.size * sizeof(Thread));
    parked.keep(block.warps, block.warp_count * sizeof(Warp));
    parked.keep(&blockIdx, sizeof blockIdx);
    parked.keep(&threadIdx, sizeof threadIdx);
    for (Waiter waiter : grid_state().waiters) {
        char *bottom = waiter.frame - room_to_wait;
        parked.keep(waiter.fiber, sizeof(Fiber));
        parked.keep(bottom, fiber_stack_top(waiter.fiber) - bottom);
    }
    for (Region *region : shared_regions()) {
        parked.keep(region->start, region->size);
        if (region->used_in == block.began_at)
            parked.used.push_back(region);
    }
    return parked;
}

// To the checks it is a new block, whose shared memory has been filled.
void copy_block_in(const Parked &parked) {
    Time now = block.now, launched_at = block.launched_at;
    for (const Piece &piece : parked.pieces)
        memcpy(piece.address, piece.bytes.data(), piece.bytes.size());
    block.launched_at = launched_at;
    block.began_at = block.met_at = block.now = now + 1;
    for (Region *region : parked.used)
        region->used_in = block.began_at;
}

void start_with_new_fibers() {
    block.idle = nullptr;
    fibers_forget();
}

} // namespace

void grid_barrier() {
    if (!is_cooperative())
        stop_on_finding({"a grid can sync only if cudaLaunchCooperativeKernel launched it",
                         frames_from(CALLER)});
    if (uint64_t(gridDim.x) * gridDim.y * gridDim.z * block.size > most_resident_threads)
        stop_unsupported("a cooperative grid of more than 524,288 threads");
    grid_state().waiters.push_back(
        {block.thread->fiber, static_cast<char *>(__builtin_frame_address(0))});
    barrier(false);
    if (grid_state().waiters.size() == block.alive) // the first to go on takes the block out
        fiber_switch(block.thread->fiber, &block.host);
}

void grid_park_block() {
    if (grid_state().waiters.empty())
        return;
    grid_state().parked.push_back(copy_block_out());
    grid_state().waiters.clear();
    start_with_new_fibers();
}

void grid_finish_parked() {
    while (!grid_state().parked.empty()) {
        std::vector<Parked> round;
        round.swap(grid_state().parked);
        races_begin_launch();
        if (is_counting())
            count_grid_met();
        for (const Parked &parked : round) {
            copy_block_in(parked);
            continue_block();
        }
        start_with_new_fibers();
    }
}

} // namespace pargrade_cuda
