// Where compiled kernels enter the runtime. Both sides include this.
#pragma once

#include "types.h"

namespace pargrade_cuda {

// What stood between <<< and >>>. It lives until the kernel, called as a function, has returned.
class Launch {
public:
    Launch(dim3 grid_size, dim3 block_size, size_t shared_size = 0, cudaStream_t on = nullptr);
    ~Launch();
    Launch(const Launch &) = delete;

    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    Launch *outer;
    const void *site;
    bool taken;
};

struct Kernel {
    const char *name;
    unsigned most_threads; // from __launch_bounds__, or 0
    void (*thread)(const void *arguments);
    const void *arguments;
    size_t arguments_size;
};

// Runs the kernel as the innermost Launch says.
void run(const Kernel &kernel);

enum class Space { global, constant, managed, shared, pinned };

// Shared variables lie between two margins, so that a stray index still names its array.
constexpr size_t page_size = 4096, shared_margin = 64 << 10;
constexpr size_t most_static_shared = 48 << 10, most_shared = 227 << 10;
extern char dynamic_shared[];

bool add_variable(const volatile void *address, size_t size, const char *name, Space space);

enum class Atomic {
    add,
    subtract,
    exchange,
    least,
    greatest,
    increment,
    decrement,
    bit_and,
    bit_or,
    bit_xor,
    swap_if
};
template <class T> T atomic(Atomic operation, T *address, T value, T expected = T());

// __syncthreads. Gives the number of threads that voted yes. Barriers are told apart by their
// lines, since the compiler may copy a call.
int barrier(bool vote, int line = 0);
void fence();

enum class WarpCall {
    meet,
    shuffle,
    ballot,
    match,
    add,
    least,
    greatest,
    bit_and,
    bit_or,
    bit_xor,
    active_mask
};
unsigned lane();
// Waits for the lanes of `mask`. A shuffle gives the value that the lane `source` brought.
unsigned long long warp_call(WarpCall call, unsigned mask, unsigned long long value = 0,
                             unsigned source = 0);

bool on_device();
long long ticks();
[[noreturn]] void trap();

// Gives true, after a warning that nvcc 13 would refuse the name.
bool warn_removed(const char *name);

// Whether the running kernel came from cudaLaunchCooperativeKernel.
bool is_cooperative();
// Waits for every thread of such a kernel.
void grid_barrier();

// While one lives, calls and launches are a library's and not the program's own.
struct LibraryWork {
    enum Kind { finite, of_the_program }; // finite work is known to end, however long it takes
    explicit LibraryWork(Kind of = finite);
    ~LibraryWork();
    LibraryWork(const LibraryWork &) = delete;

    const Kind kind;
};

// The real CUB loads, stores and sorts in other ways, so the kernel gets no advice on its accesses.
void uses_block_primitive();

struct DeviceHeap {};

} // namespace pargrade_cuda

// What `new` in device code becomes.
void *operator new(size_t size, pargrade_cuda::DeviceHeap heap);
void *operator new[](size_t size, pargrade_cuda::DeviceHeap heap);
