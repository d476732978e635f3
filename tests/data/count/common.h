// Each program does what its first argument names, and prints "done" if its result is right.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MODE(name) if (!strcmp(argv[1], name))

// About 1,000 instructions for each of `size`. It gives `size`.
__attribute__((noinline)) static long work(long size) {
    unsigned long state = (unsigned long)size;
    for (long i = 0; i < 200 * size; i++) state = state * state + (unsigned long)i;
    __asm__ volatile("" : "+r"(state));
    return size;
}
