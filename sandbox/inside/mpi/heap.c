// Remembers the sizes of the main thread's latest blocks from malloc, and so from `new`.
#include "mpi/windows.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { BLOCK_BITS = 10, BLOCKS = 1 << BLOCK_BITS };

// A newer block takes the place of an older, which is then not known any more.
static struct {
    uintptr_t start;
    size_t size;
} blocks[BLOCKS];

static __thread bool remembers __attribute__((tls_model("initial-exec")));

// dlsym may allocate, and copes with a refusal.
#define NEXT(name)                                                                                 \
    static __typeof__(name) *next;                                                                 \
    static __thread volatile bool looking __attribute__((tls_model("initial-exec")));              \
    if (!next && !looking) {                                                                       \
        looking = true;                                                                            \
        next = dlsym(RTLD_NEXT, #name);                                                            \
    }

__attribute__((constructor)) static void start_remembering(void) {
    settings_read_early();
    remembers = settings_watch_memory();
}

static size_t place_of(const void *start) {
    return (uint64_t)(uintptr_t)start * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BLOCK_BITS);
}

static bool is_wanted(void) {
    return remembers && !this_thread.function;
}

// Another thread that reads the start, the size and the same start again has one block's.
static void *remember(void *start, size_t size) {
    size_t place = place_of(start);
    __atomic_store_n(&blocks[place].start, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&blocks[place].size, size, __ATOMIC_RELEASE);
    __atomic_store_n(&blocks[place].start, (uintptr_t)start, __ATOMIC_RELEASE);
    return start;
}

static void forget(const void *start) {
    uintptr_t *known = &blocks[place_of(start)].start;
    if (start && __atomic_load_n(known, __ATOMIC_RELAXED) == (uintptr_t)start)
        __atomic_store_n(known, 0, __ATOMIC_RELAXED);
}

// Where nothing is remembered these end in a tail call, and leave no frame in a sanitizer's report.
void *malloc(size_t size) {
    NEXT(malloc)
    if (!next)
        return NULL;
    return is_wanted() ? remember(next(size), size) : next(size);
}

void *calloc(size_t nmemb, size_t size) {
    NEXT(calloc)
    if (!next)
        return NULL;
    return is_wanted() ? remember(next(nmemb, size), nmemb * size) : next(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    NEXT(realloc)
    if (!next)
        return NULL;
    forget(ptr);
    return is_wanted() ? remember(next(ptr, size), size) : next(ptr, size);
}

void free(void *ptr) {
    NEXT(free)
    if (ptr && is_wanted() && blocks[place_of(ptr)].start == (uintptr_t)ptr) {
        Span block = {(uintptr_t)ptr, (uintptr_t)ptr + blocks[place_of(ptr)].size};
        pending_check_free(block);
        windows_check_free(block);
    }
    forget(ptr);
    if (next)
        next(ptr);
}

uint64_t heap_room(uintptr_t address) {
    for (size_t i = 0; remembers && i < BLOCKS; i++) {
        uintptr_t start = __atomic_load_n(&blocks[i].start, __ATOMIC_ACQUIRE);
        size_t size = __atomic_load_n(&blocks[i].size, __ATOMIC_ACQUIRE);
        if (start && address - start < size &&
            start == __atomic_load_n(&blocks[i].start, __ATOMIC_RELAXED))
            return start + size - address;
    }
    return ROOM_UNKNOWN;
}
