// Runs one block at a time. A thread runs until it has to wait; then the next lane of its warp
// does, and when none can, the next warp.
#pragma once

#include "../include/pargrade/entry.hpp"
#include "devices.hpp"
#include "events.hpp"
#include "fiber.hpp"

// Kernels see these as constants.
extern uint3 threadIdx, blockIdx, blockDim, gridDim;

namespace pargrade_cuda {

using Lanes = uint32_t; // a bit for each lane of a warp
// Moves on whenever threads meet. What was done at an earlier time than a meeting came before it.
using Time = uint32_t;

struct Thread {
    Fiber *fiber; // null until it starts
    uint3 index;
    uint16_t number;
    WarpCall call; // what it waits in, with these arguments
    Lanes mask;
    unsigned source;
    unsigned long long value, result;
    int line; // of the __syncthreads that it waits at
    Site site;
    const void *polled; // what it last polled, and saw there
    uint64_t seen;
};

struct Warp {
    Lanes alive, runnable, at_barrier, in_call, stepping, dozing;
    Thread *threads;
    Time all_met_at;
    bool diverged;            // since the block last met; if not, in_step means nothing
    Lanes in_step[warp_size]; // for each lane, those that have come the same way
    Time met_at[warp_size][warp_size];
};

struct Block {
    Thread *thread; // the one that runs
    Warp *warp;
    uint32_t number; // the running thread's
    Time now, launched_at, began_at, met_at;
    bool backwards;
    unsigned barriers, last_met; // how many it has passed, and how many threads came to the last
    const Thread *first_waiting;
    unsigned idle_polls;
    int device;
    size_t shared_used, shared_room; // by its __shared__ variables, and for them
    const Kernel *kernel;
    unsigned size, warp_count, alive, at_barrier, votes, outcome, turns;
    Fiber host, *idle;
    Thread threads[most_threads];
    Warp warps[most_threads / warp_size];
};

extern Block block;
extern __thread bool in_kernel __attribute__((tls_model("local-exec")));

// Runs every block of the grid.
void run_grid(const Kernel &kernel, dim3 grid, dim3 shape);
// Runs the block, from its running thread on, until it ends or waits for its grid.
void continue_block();

inline Lanes own_lane() {
    return 1U << block.number % warp_size;
}
// Runs other threads until this one is made runnable again.
void suspend_thread();
// "thread (3,0,0) of block (1,0,0)", with the block that runs.
std::string thread_title(unsigned number);
// Stops the program unless it is in a kernel.
void require_kernel(const char *what, Site site);

// Lets on those lanes of a warp without runnable lanes that can go on. False if there are none.
bool warp_advance(Warp &warp);
[[noreturn]] void warp_report_stuck(const Warp &warp);
// Waits until the other lanes are about to use volatile memory too, as lanes in lock-step would.
void warp_step(Site site);
// Lets others run if the thread has seen this value at this address before.
void thread_poll(const void *address, uint64_t value);

} // namespace pargrade_cuda
