// The seccomp deny-list.
#ifndef SANDBOX_FILTER_H
#define SANDBOX_FILTER_H

#include "base/error.h"

// Gives a descriptor that holds the BPF program. A `pinned` box cannot change its cores.
bool filter_compile(int *out, bool pinned, Error *error);

#endif
