#include "block.hpp"

#include "pace.hpp"
#include "races.hpp"

uint3 threadIdx, blockIdx, blockDim, gridDim;

namespace pargrade_cuda {

Block block;
__thread bool in_kernel;

namespace {

// A warp that spins must not keep the others from running.
constexpr unsigned turns_in_a_row = 64;
constexpr unsigned most_idle_polls = 2000000;

void open_barrier() {
    for (unsigned i = 0; i < block.warp_count; i++) {
        Warp &warp = block.warps[i];
        warp.runnable = warp.alive;
        warp.at_barrier = 0;
        warp.diverged = false;
    }
    block.outcome = block.votes;
    block.votes = block.at_barrier = block.turns = 0;
    block.met_at = ++block.now;
    for (block.warp = block.warps; !block.warp->runnable;)
        block.warp++;
}

// False when the block has ended.
__attribute__((noinline)) bool find_runnable_warp() {
    if (!block.alive)
        return false;
    if (block.at_barrier == block.alive) {
        open_barrier();
        return true;
    }
    if (++block.turns % turns_in_a_row && warp_advance(*block.warp))
        return true;
    for (unsigned i = 0; i < block.warp_count; i++) {
        block.warp =
            block.warp + 1 == block.warps + block.warp_count ? block.warps : block.warp + 1;
        if (block.warp->runnable || warp_advance(*block.warp))
            return true;
    }
    const Warp *stuck = block.warps;
    while (!stuck->in_call)
        stuck++;
    warp_report_stuck(*stuck);
}

inline Thread *choose_thread() {
    races_settle();
    if (!block.warp->runnable && !find_runnable_warp())
        return nullptr;
    Warp &warp = *block.warp;
    Thread *thread = block.thread = warp.threads + __builtin_ctz(warp.runnable);
    warp.runnable &= warp.runnable - 1;
    threadIdx = thread->index;
    return thread;
}

// A thread that never waits hands its fiber straight on to the next, without a switch.
[[noreturn]] void serve_threads() {
    for (;;) {
        Fiber *own = block.thread->fiber;
        block.kernel->thread(block.kernel->arguments);
        block.warp->alive &= ~own_lane();
        block.alive--;
        block.idle_polls = 0;
        Thread *next = choose_thread();
        if (next && !next->fiber) {
            next->fiber = own;
            continue;
        }
        own->next_idle = block.idle;
        block.idle = own;
        fiber_switch(own, next ? next->fiber : &block.host);
    }
}

inline Fiber *fiber_of(Thread *thread) {
    if (!thread->fiber) {
        thread->fiber = block.idle ? block.idle : fiber_new(serve_threads);
        block.idle = block.idle ? block.idle->next_idle : nullptr;
    }
    return thread->fiber;
}

void run_block() {
    for (unsigned i = 0; i < block.size; i++) {
        block.threads[i].fiber = nullptr;
        block.threads[i].polled = nullptr;
    }
    for (unsigned i = 0; i < block.warp_count; i++) {
        unsigned left = block.size - i * warp_size;
        block.warps[i].alive = left < warp_size ? (1U << left) - 1 : ~0U;
        block.warps[i].threads = &block.threads[size_t(i) * warp_size];
    }
    block.alive = block.size;
    open_barrier();
    block.began_at = block.now;
    block.shared_used = 0;
    fiber_switch(&block.host, fiber_of(choose_thread()));
    pace_block_ended();
}

} // namespace

void run_grid(const Kernel &kernel, dim3 grid, dim3 shape) {
    gridDim = grid;
    blockDim = shape;
    block.kernel = &kernel;
    block.size = shape.x * shape.y * shape.z;
    block.warp_count = (block.size + warp_size - 1) / warp_size;
    for (unsigned i = 0; i < block.size; i++) {
        block.threads[i].number = static_cast<uint16_t>(i);
        block.threads[i].index = {i % shape.x, i / shape.x % shape.y, i / shape.x / shape.y};
    }
    races_begin_launch();
    in_kernel = true;
    for (blockIdx.z = 0; blockIdx.z < grid.z; blockIdx.z++)
        for (blockIdx.y = 0; blockIdx.y < grid.y; blockIdx.y++)
            for (blockIdx.x = 0; blockIdx.x < grid.x; blockIdx.x++)
                run_block();
    in_kernel = false;
    block.kernel = nullptr;
}

void suspend_thread() {
    Thread *self = block.thread, *next = choose_thread();
    if (next != self)
        fiber_switch(self->fiber, fiber_of(next));
}

std::string thread_title(unsigned number) {
    uint3 index = block.threads[number].index;
    return format("thread (%u,%u,%u) of block (%u,%u,%u)", index.x, index.y, index.z, blockIdx.x,
                  blockIdx.y, blockIdx.z);
}

void require_kernel(const char *what, Site site) {
    if (!in_kernel)
        stop_on_finding(
            {format("%s is called on the host; only kernels can", what), frames_from(site)});
}

int barrier(bool vote) {
    if (!in_kernel)
        require_kernel("__syncthreads", CALLER);
    block.thread->site = CALLER;
    block.warp->at_barrier |= own_lane();
    block.at_barrier++;
    block.votes += vote;
    suspend_thread();
    return static_cast<int>(block.outcome);
}

void thread_poll(const void *address, uint64_t value) {
    Thread &thread = *block.thread;
    bool again = thread.polled == address && thread.seen == value;
    if (thread.polled == address && !again)
        block.idle_polls = 0;
    thread.polled = address;
    thread.seen = value;
    if (!again)
        return;
    if (++block.idle_polls > most_idle_polls)
        stop_unsupported("a kernel that waits for a later block, another kernel or the host");
    block.warp->dozing |= own_lane();
    suspend_thread();
}

} // namespace pargrade_cuda
