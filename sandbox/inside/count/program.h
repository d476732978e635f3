// The counted program's table of sites, by address in this process.
#ifndef INSIDE_COUNT_PROGRAM_H
#define INSIDE_COUNT_PROGRAM_H

#include "count/sites.h"

#include <stdbool.h>
#include <stddef.h>

// Both tables have an entry for every second byte of the code, as no call is shorter.
typedef struct {
    uintptr_t start;
    size_t length;
    uint16_t *plain_work; // of a block that is all the student's and needs no care; else 0
    const CodeSite **sites;
    uintptr_t bias;
    const CodeStore *stores; // or NULL
    size_t store_count;
} Program;

extern Program program;

bool program_load(const char *folder);

static inline size_t program_index(const void *return_address) {
    return ((uintptr_t)return_address - program.start) / 2;
}

static inline const CodeSite *program_site(const void *return_address) {
    size_t index = program_index(return_address);
    return index < program.length ? program.sites[index] : NULL;
}

// A place as count.h has it, from one as the table has it, and back. Nowhere is NULL, or 0.
const void *program_address_of(uint32_t place);
uint32_t program_place_of(const void *return_address);

#endif
