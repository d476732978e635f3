// Finds how far a variable on the stack can reach, and whether it is still there.
#include "mpi/checks.h"

// Linux maps nothing else this near to the main thread's stack.
enum { STACK_REACH = 64 << 20 };

extern void *__libc_stack_end;

static bool is_on_main_stack(uintptr_t address) {
    return (uintptr_t)__libc_stack_end - address < STACK_REACH;
}

uint64_t stack_room(uintptr_t address) {
    if (!is_on_main_stack(address) || !is_on_main_stack((uintptr_t)this_thread.base) ||
        address < (uintptr_t)this_thread.base)
        return ROOM_UNKNOWN;
    Frames frames;
    Trail trail;
    frames_collect_with_trail(&frames, &trail, this_thread.base);
    for (uint32_t i = 0; i < trail.count; i++)
        if ((uintptr_t)trail.steps[i].slot > address)
            return (uintptr_t)trail.steps[i].slot - address;
    return ROOM_UNKNOWN;
}

bool stack_has_left(uintptr_t address) {
    return is_on_main_stack(address) && is_on_main_stack((uintptr_t)this_thread.base) &&
           address < (uintptr_t)this_thread.base;
}
