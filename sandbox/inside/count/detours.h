// A short cut for x86-64, which changes no count. The call of the hook in a block becomes a jump to
// a few instructions that are made for that block, and that call the runtime only now and then.
#ifndef INSIDE_COUNT_DETOURS_H
#define INSIDE_COUNT_DETOURS_H

#include "count/sites.h"

#include <stdbool.h>
#include <stddef.h>

// Before the program runs. Where the system does not allow it, the calls stay.
void detours_make(const CodeSite *sites, size_t count);
bool detours_contain(const void *code);

#endif
