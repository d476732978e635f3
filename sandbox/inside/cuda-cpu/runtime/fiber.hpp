// Stacks for GPU threads, and the switch between them.
#pragma once

#include <csetjmp>
#include <cstddef>
#include <cstdint>

#if !defined(__x86_64__) && !defined(PARGRADE_PORTABLE_FIBERS)
#define PARGRADE_PORTABLE_FIBERS
#endif

namespace pargrade_cuda {

struct Fiber {
#ifdef PARGRADE_PORTABLE_FIBERS
    jmp_buf registers;
#else
    void *stack_pointer;
#endif
    Fiber *next_idle;
};

// A GPU thread has at most 512 KiB of local memory.
constexpr size_t stack_size = 576 << 10, most_fibers = 1024, arguments_room = 32 << 10;
constexpr size_t local_memory_size = most_fibers * stack_size + arguments_room;
extern uintptr_t local_memory;

// Whether the address is on a fiber's stack or among a kernel's arguments.
inline bool is_local(const void *address) {
    return reinterpret_cast<uintptr_t>(address) - local_memory < local_memory_size;
}

void *fiber_arguments_room();
// A fiber that calls `entry`, which never returns, when it is first switched to.
Fiber *fiber_new(void (*entry)());
void fiber_switch(Fiber *from, Fiber *to);

} // namespace pargrade_cuda
