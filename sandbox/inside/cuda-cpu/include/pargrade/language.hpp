// What the rewriter turns kernels and variables into, and the built-in variables.
#pragma once

#include "entry.hpp"

// The runtime changes these whenever it changes threads, so each thread sees constants. Reads of
// constants are not instrumented, unless their type has a constructor, as dim3 does.
extern const uint3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

// To rebuild a warp from its lanes, a kernel has to be one function, as nvcc makes it.
#ifdef PARGRADE_COUNTED
#define PARGRADE_WHOLE_KERNEL __attribute__((flatten))
#else
#define PARGRADE_WHOLE_KERNEL
#endif

namespace pargrade_cuda {

// Every thread gets its own copy of the arguments, made bit by bit as on a GPU.
template <class Body, bool plain = __is_trivially_copyable(Body)> struct Thread {
    PARGRADE_WHOLE_KERNEL static void run(const void *arguments) {
        Body body(*static_cast<const Body *>(arguments));
        body();
    }
};

template <class Body> struct Thread<Body, false> {
    PARGRADE_WHOLE_KERNEL static void run(const void *arguments) {
        alignas(Body) char body[sizeof(Body)];
        __builtin_memcpy(body, arguments, sizeof body);
        (*reinterpret_cast<Body *>(body))();
    }
};

constexpr unsigned launch_bounds(unsigned threads = 0, unsigned = 0, unsigned = 0) {
    return threads;
}

// A kernel's body becomes a lambda that holds the arguments.
template <class Body>
PARGRADE_INLINE void kernel(const char *name, unsigned most_threads, const Body &body) {
    static_assert(sizeof body <= 32764, "a kernel's arguments take more than 32764 bytes");
    run(Kernel{name, most_threads, Thread<Body>::run, &body, sizeof body});
}

// Naming `added` has the variable that Tag describes made known before main.
template <class Tag> struct Variable { static const bool added; };
template <class Tag> const bool Variable<Tag>::added = Tag::add();

// Blocks run one after another, so one copy of a __shared__ variable serves them all.
template <class Tag, size_t size> struct Shared {
    static_assert(size <= most_static_shared, "a __shared__ variable takes more than 48 KiB");
    alignas(page_size) static char bytes[size + 2 * shared_margin + page_size];
};
template <class Tag, size_t size>
alignas(page_size) char Shared<Tag, size>::bytes[size + 2 * shared_margin + page_size];

} // namespace pargrade_cuda

PARGRADE_INLINE void __syncthreads(int line = __builtin_LINE()) {
    pargrade_cuda::barrier(false, line);
}
PARGRADE_INLINE int __syncthreads_count(int vote, int line = __builtin_LINE()) {
    return pargrade_cuda::barrier(vote, line);
}
PARGRADE_INLINE int __syncthreads_or(int vote, int line = __builtin_LINE()) {
    return __syncthreads_count(vote, line) != 0;
}
PARGRADE_INLINE int __syncthreads_and(int vote, int line = __builtin_LINE()) {
    return __syncthreads_count(!vote, line) == 0;
}
PARGRADE_INLINE void __threadfence() {
    pargrade_cuda::fence();
}
PARGRADE_INLINE void __threadfence_block() {
    pargrade_cuda::fence();
}
PARGRADE_INLINE void __threadfence_system() {
    pargrade_cuda::fence();
}
PARGRADE_INLINE void __trap() {
    pargrade_cuda::trap();
}
PARGRADE_INLINE long long clock64() {
    return pargrade_cuda::ticks();
}
PARGRADE_INLINE void __nanosleep(unsigned) {}
PARGRADE_INLINE void __builtin_assume(bool) {}
