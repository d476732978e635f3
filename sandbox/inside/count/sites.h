// The table that the grader makes of a counted program, and keeps beside it: an array of CodeSite,
// in the order of their addresses. There is one for each call in the counted code.
#ifndef INSIDE_COUNT_SITES_H
#define INSIDE_COUNT_SITES_H

#include <stdint.h>

#define SITES_FILE "sites"
#define STORES_FILE "stores"

enum {
    SITE_IN_FOOT = 1, // the block has a call by which the foot prints or communicates
    SITE_ATOMIC = 2,  // the block has an atomic update
    SITE_SPINS = 4,   // the block only looks at a variable, and may repeat itself
};

typedef struct {
    uint32_t address; // to which the call returns, before the program is loaded
    uint32_t place;   // the first address of the student's line that it is on; else 0
    // For a call of the hook: the instructions of its block, and how many are the student's.
    uint16_t work, students_work;
    uint32_t flags;
} CodeSite;

// The second table, for x86-64 alone: the student's instructions that store to
// `offset + base + index * scale`.
typedef struct {
    uint32_t address, place;
    int32_t offset;
    uint8_t base, index; // in the order of REGISTER_NAMES, from 1; or 0
    uint16_t scale;
} CodeStore;

// As the kernel keeps them for a signal handler.
#define REGISTER_NAMES                                                                             \
    "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "rdi", "rsi", "rbp", "rbx", "rdx",       \
        "rax", "rcx"

#endif
