// The seccomp deny-list.
#ifndef SANDBOX_FILTER_H
#define SANDBOX_FILTER_H

#include "base/error.h"

// Gives a descriptor that holds the BPF program. A `pinned` box cannot change its cores. Only
// in an `isolated` one can processes copy from and to each other's memory.
bool filter_compile(int *out, bool pinned, bool isolated, Error *error);

#endif
