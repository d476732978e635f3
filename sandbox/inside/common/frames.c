#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "common/frames.h"

#include <link.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <unwind.h>

enum { DEPTH_MAX = 256, ENTRY_CODE_SIZE = 64 };

static struct { uintptr_t bias, start, end; } executable;

// The loader lists the executable first.
static int note_executable(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    executable.bias = object->dlpi_addr;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (!executable.start)
            executable.start = start;
        executable.end = start + segment->p_memsz;
    }
    return 1;
}

// Also called on demand, for constructors that run before this one.
__attribute__((constructor)) static void find_executable(void) {
    if (!executable.end)
        dl_iterate_phdr(note_executable, NULL);
}

static bool is_executable_code(uintptr_t address) {
    find_executable();
    return address >= executable.start && address < executable.end;
}

bool frames_in_executable(const void *address) {
    return is_executable_code((uintptr_t)address);
}

typedef struct {
    Frames *frames;
    Trail *trail;
    uintptr_t base, last;
    int depth;
} Walk;

// A call instruction on x86 leaves its return address just below the caller's frame. Where that
// is not so, the trail is given up and every call is walked.
static void extend_trail(Walk *walk, uintptr_t frame, uintptr_t address) {
    Trail *trail = walk->trail;
    if (!trail || !trail->whole || frame <= walk->base)
        return;
    const uintptr_t *slot = (const uintptr_t *)frame - 1; // NOLINT(performance-no-int-to-ptr)
    trail->whole = trail->count < TRAIL_MAX && *slot == address;
    if (trail->whole) {
        trail->steps[trail->count].slot = slot;
        trail->steps[trail->count++].value = address;
    }
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument) {
    Walk *walk = argument;
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (!address)
        return _URC_END_OF_STACK;
    extend_trail(walk, _Unwind_GetCFA(context), address);
    walk->last = interrupted ? address : address - 1;
    Frames *frames = walk->frames;
    if (is_executable_code(walk->last)) {
        frames->addresses[frames->count] = (uint32_t)(walk->last - executable.bias);
        frames->count++;
    }
    bool done = frames->count == FRAMES_MAX || ++walk->depth == DEPTH_MAX;
    return done ? _URC_END_OF_STACK : _URC_NO_REASON;
}

void frames_collect_with_trail(Frames *out, Trail *trail, const void *base) {
    *out = (Frames){0};
    if (trail) {
        trail->count = 0;
        trail->whole = true;
    }
    Walk walk = {.frames = out, .trail = trail, .base = (uintptr_t)base};
    _Unwind_Backtrace(visit_frame, &walk);
    // The C library's _start is in the executable too, but on no line of the program.
    if (out->count && walk.last - getauxval(AT_ENTRY) < ENTRY_CODE_SIZE)
        out->addresses[--out->count] = 0;
}

void frames_collect(Frames *out) {
    frames_collect_with_trail(out, NULL, NULL);
}

bool trail_holds(const Trail *trail) {
    if (!trail->whole || !trail->count)
        return false;
    for (uint32_t i = 0; i < trail->count; i++)
        if (*trail->steps[i].slot != trail->steps[i].value)
            return false;
    return true;
}
