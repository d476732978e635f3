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
    void *stack_pointer, *frame_pointer, *resume_at;
#endif
    Fiber *next_idle;
};

// A GPU thread has at most 512 KiB of local memory. An odd number of pages spreads the stacks over
// the processor's cache of addresses.
constexpr size_t stack_size = 580 << 10, most_fibers = 1024, arguments_room = 32 << 10;
constexpr size_t local_memory_size = most_fibers * stack_size + arguments_room;
extern uintptr_t local_memory;

// Whether the address is on a fiber's stack or among a kernel's arguments.
inline bool is_local(const void *address) {
    return reinterpret_cast<uintptr_t>(address) - local_memory < local_memory_size;
}

void *fiber_arguments_room();
// A fiber that calls `entry`, which never returns, when it is first switched to.
Fiber *fiber_new(void (*entry)());
char *fiber_stack_top(const Fiber *fiber);
// Lets fiber_new start again with the first stack.
void fibers_forget();

#ifdef PARGRADE_PORTABLE_FIBERS
void fiber_switch(Fiber *from, Fiber *to);
inline void fiber_prefetch(const Fiber *) {}
#else
// The compiler saves whichever other registers the function around this has to keep.
[[gnu::always_inline]] inline void fiber_switch(Fiber *from, Fiber *to) {
    asm volatile("lea 1f(%%rip), %%rax\n"
                 "mov %%rsp, (%0); mov %%rbp, 8(%0); mov %%rax, 16(%0)\n"
                 "mov (%1), %%rsp; mov 8(%1), %%rbp; jmp *16(%1)\n"
                 "1:"
                 : "+D"(from), "+S"(to)
                 :
                 : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
                   "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
                   "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory", "cc");
}

// Each stack is on a page of its own, which is slow to reach.
inline void fiber_prefetch(const Fiber *fiber) {
    __builtin_prefetch(fiber->stack_pointer);
    __builtin_prefetch(static_cast<const char *>(fiber->stack_pointer) + 64);
}
#endif

} // namespace pargrade_cuda
