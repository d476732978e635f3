// What the compiler calls before each plain read and write.
#include "races/races.h"

enum { PLACES = 4096, SHORTEST_CALL = 4, MOST_HOLDS = 1000 };

// From the program's OpenMP library; a program without a parallel region may have none.
extern int omp_in_parallel(void) __attribute__((weak));

static __thread __attribute__((tls_model("initial-exec"))) struct {
    uint32_t visits[PLACES];
    uint32_t holds;
} own;

static bool is_power_of_8(uint32_t number) {
    return number && !(number & (number - 1)) && __builtin_ctz(number) % 3 == 0;
}

static void before_read(const void *address, size_t size) {
    watches_check((Access){(uintptr_t)address, (uintptr_t)address + size, false});
}

// Ever rarer holds at each place cost a hot loop little, and leave out no cold one.
static void before_write(const void *address, size_t size, const void *place) {
    Access write = {(uintptr_t)address, (uintptr_t)address + size, true};
    watches_check(write);
    if (own.holds == MOST_HOLDS || !omp_in_parallel || !omp_in_parallel())
        return;
    uint32_t visit = ++own.visits[(uintptr_t)place / SHORTEST_CALL % PLACES];
    if (!is_power_of_8(visit))
        return;
    own.holds++;
    watches_hold(write, visit);
}

#define ACCESS_HOOKS(size)                                                                         \
    HOOK(void, read##size(const void *address)) {                                                  \
        before_read(address, size);                                                                \
    }                                                                                              \
    HOOK(void, write##size(const void *address)) {                                                 \
        before_write(address, size, __builtin_return_address(0));                                  \
    }

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

HOOK(void, read_range(const void *address, size_t size)) {
    before_read(address, size);
}

HOOK(void, write_range(const void *address, size_t size)) {
    before_write(address, size, __builtin_return_address(0));
}

HOOK(void, vptr_update(const void *address, const void *table)) {
    (void)address, (void)table;
}

HOOK(void, func_entry(const void *caller)) {
    (void)caller;
}

HOOK(void, func_exit(void)) {}

HOOK(void, init(void)) {}
