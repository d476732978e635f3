#include "fiber.hpp"

#include "../include/pargrade/entry.hpp"
#include "events.hpp"

#include <sys/mman.h>
#include <unistd.h>

#ifdef PARGRADE_PORTABLE_FIBERS
#include <ucontext.h>
#else
// A new fiber resumes here, with its entry in rbp; backtraces end here.
extern "C" void pargrade_cuda_begin();
asm(R"(
    .pushsection .text
pargrade_cuda_begin:
    .cfi_startproc
    .cfi_undefined rip
    call *%rbp
    ud2
    .cfi_endproc
    .popsection
)");
#endif

namespace pargrade_cuda {

uintptr_t local_memory;

namespace {

Fiber all_fibers[most_fibers];
size_t fibers_made;

// MAP_GROWSDOWN keeps these mostly untouched stacks from counting towards RLIMIT_DATA.
char *all_stacks() {
    static void *mapping = mmap(nullptr, local_memory_size, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_GROWSDOWN, -1, 0);
    if (mapping == MAP_FAILED)
        stop_unsupported("kernels, under this limit on address space");
    if (!local_memory)
        madvise(mapping, local_memory_size, MADV_NOHUGEPAGE);
    local_memory = reinterpret_cast<uintptr_t>(mapping);
    return static_cast<char *>(mapping);
}

#ifdef PARGRADE_PORTABLE_FIBERS

// swapcontext makes a system call each time, so it only gets a fiber onto its stack.
struct Birth {
    Fiber *fiber;
    void (*entry)();
    ucontext_t parent;
} birth;

void begin_fiber() {
    void (*volatile entry)() = birth.entry;
    if (!_setjmp(birth.fiber->registers)) // NOLINT(cert-err52-cpp)
        setcontext(&birth.parent);
    entry();
}

void prepare_fiber(Fiber *fiber, char *bottom, char *top, void (*entry)()) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = bottom;
    context.uc_stack.ss_size = top - bottom;
    context.uc_link = nullptr;
    makecontext(&context, begin_fiber, 0);
    birth.fiber = fiber;
    birth.entry = entry;
    swapcontext(&birth.parent, &context);
}

#else

void prepare_fiber(Fiber *fiber, char *, char *top, void (*entry)()) {
    fiber->stack_pointer = top;
    fiber->frame_pointer = reinterpret_cast<void *>(entry);
    fiber->resume_at = reinterpret_cast<void *>(pargrade_cuda_begin);
}

#endif

} // namespace

void *fiber_arguments_room() {
    return all_stacks() + most_fibers * stack_size;
}

// Stacks whose tops lay at equal offsets would compete for the same lines of the cache.
char *fiber_stack_top(const Fiber *fiber) {
    size_t number = fiber - all_fibers;
    return all_stacks() + (number + 1) * stack_size - number * 320 % 4096;
}

Fiber *fiber_new(void (*entry)()) {
    Fiber *fiber = &all_fibers[fibers_made];
    char *bottom = all_stacks() + fibers_made++ * stack_size;
    mprotect(bottom, sysconf(_SC_PAGESIZE), PROT_NONE);
    prepare_fiber(fiber, bottom, fiber_stack_top(fiber), entry);
    return fiber;
}

void fibers_forget() {
    fibers_made = 0;
}

#ifdef PARGRADE_PORTABLE_FIBERS
void fiber_switch(Fiber *from, Fiber *to) {
    if (!_setjmp(from->registers))  // NOLINT(cert-err52-cpp)
        _longjmp(to->registers, 1); // NOLINT(cert-err52-cpp)
}
#endif

} // namespace pargrade_cuda
