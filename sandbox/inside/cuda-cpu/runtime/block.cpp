#include "block.hpp"

#include "access.hpp"
#include "counting.hpp"
#include "grid_sync.hpp"
#include "pace.hpp"
#include "race_report.hpp"
#include "repeats.hpp"

uint3 threadIdx, blockIdx, blockDim, gridDim;

namespace pargrade_cuda {

Block block;
__thread bool in_kernel;

namespace {

// A warp that spins must not keep the others from running.
constexpr unsigned turns_in_a_row = 64;
constexpr unsigned most_idle_polls = 2000000, polls_between_looks = 4096;

void open_barrier() {
    allowance_spend(steps_of_a_wait * block.alive);
    for (unsigned i = 0; i < block.warp_count; i++) {
        Warp &warp = block.warps[i];
        warp.runnable = warp.alive;
        warp.at_barrier = 0;
        warp.diverged = false;
    }
    block.outcome = block.votes;
    block.votes = block.at_barrier = block.turns = 0;
    block.met_at = ++block.now;
    block.warp = block.warps + (block.backwards ? block.warp_count - 1 : 0);
    while (!block.warp->runnable)
        block.warp += block.backwards ? -1 : 1;
}

// Threads that end before their first barrier are those past the end of the data, which is usual.
void count_barrier() {
    Site site = block.first_waiting->site;
    if (block.barriers++ && block.alive < block.last_met && may_warn(site))
        report_warning(
            {format("only %u of the %u threads that met at the last barrier come to this "
                    "__syncthreads(); the others have ended. Is it inside a branch?",
                    block.alive, block.last_met),
             frames_of(site)});
    block.last_met = block.alive;
}

[[noreturn]] __attribute__((noinline)) void stop_on_other_barrier() {
    Remark other = {thread_title(block.first_waiting->number) + " waits here",
                    frames_of(block.first_waiting->site)};
    stop_on_finding({format("different barriers: %s waits at this __syncthreads(), and others of "
                            "its block at another; all must come to the same one",
                            thread_title(block.number).c_str()),
                     frames_from(block.thread->site)},
                    &other);
}

Warp *warp_after(Warp *warp) {
    Warp *last = block.warps + block.warp_count - 1;
    if (block.backwards)
        return warp == block.warps ? last : warp - 1;
    return warp == last ? block.warps : warp + 1;
}

// False when the block has ended.
__attribute__((noinline)) bool find_runnable_warp() {
    if (!block.alive)
        return false;
    if (block.at_barrier == block.alive) {
        count_barrier();
        open_barrier();
        if (is_counting())
            count_block_met();
        return true;
    }
    if (++block.turns % turns_in_a_row && warp_advance(*block.warp))
        return true;
    for (unsigned i = 0; i < block.warp_count; i++) {
        block.warp = warp_after(block.warp);
        if (block.warp->runnable || warp_advance(*block.warp))
            return true;
    }
    const Warp *stuck = block.warps;
    while (!stuck->in_call)
        stuck++;
    warp_report_stuck(*stuck);
}

[[gnu::always_inline]] inline Thread *choose_thread() {
    races_settle();
    if (is_counting())
        count_thread_stops();
    if (!block.warp->runnable && !find_runnable_warp())
        return nullptr;
    Warp &warp = *block.warp;
    unsigned lane =
        block.backwards ? 31 - __builtin_clz(warp.runnable) : __builtin_ctz(warp.runnable);
    Thread *thread = block.thread = warp.threads + lane;
    warp.runnable ^= 1U << lane;
    block.number = thread->number;
    if (const Fiber *soon = block.threads[(thread->number + 2) % most_threads].fiber)
        fiber_prefetch(soon);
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

[[gnu::always_inline]] inline Fiber *fiber_of(Thread *thread) {
    if (!thread->fiber) {
        thread->fiber = block.idle ? block.idle : fiber_new(serve_threads);
        block.idle = block.idle ? block.idle->next_idle : nullptr;
    }
    return thread->fiber;
}

[[gnu::always_inline]] inline void switch_threads() {
    Thread *self = block.thread, *next = choose_thread();
    if (next != self)
        fiber_switch(self->fiber, fiber_of(next));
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
    block.shared_used = block.barriers = 0;
    fiber_of(choose_thread());
    continue_block();
}

} // namespace

void continue_block() {
    if (is_counting())
        count_block_begins();
    fiber_switch(&block.host, block.thread->fiber);
    if (is_counting())
        count_block_ends();
    race_end_block();
    close_shared_windows();
    pace_block_ended();
    grid_park_block();
}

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
    block.backwards = runs_backwards();
    for (uint64_t i = 0, count = uint64_t(grid.x) * grid.y * grid.z; i < count; i++) {
        uint64_t place = block.backwards ? count - 1 - i : i;
        blockIdx = {unsigned(place % grid.x), unsigned(place / grid.x % grid.y),
                    unsigned(place / grid.x / grid.y)};
        run_block();
    }
    grid_finish_parked();
    in_kernel = false;
    close_windows();
    block.kernel = nullptr;
}

void suspend_thread() {
    switch_threads();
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

int barrier(bool vote, int line) {
    if (!in_kernel)
        require_kernel("__syncthreads", CALLER);
    block.thread->site = CALLER;
    block.thread->line = line;
    if (!block.at_barrier++)
        block.first_waiting = block.thread;
    else if (block.first_waiting->line != line)
        stop_on_other_barrier();
    block.warp->at_barrier |= own_lane();
    block.votes += vote;
    switch_threads();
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
    if (block.idle_polls == polls_between_looks) // it may be waiting for the host
        repeats_forbid();
    if (++block.idle_polls > most_idle_polls)
        stop_unsupported("a kernel that waits for a later block, another kernel or the host");
    if (block.idle_polls % polls_between_looks == 0)
        close_windows(); // so that another thread's work is seen
    block.warp->dozing |= own_lane();
    suspend_thread();
}

} // namespace pargrade_cuda
