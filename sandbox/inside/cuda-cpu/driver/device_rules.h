// Has g++ enforce those of nvcc's rules for device code that take types to check.
#ifndef CUDA_CPU_DEVICE_RULES_H
#define CUDA_CPU_DEVICE_RULES_H

#include "tokens.h"

// Device code gets no arrays of run-time length, and, if `sides_are_known`, no host methods.
void device_rules_add(Tokens *tokens, bool sides_are_known);
// Adds an error to `out` for each call of a host method that g++'s `messages` tell of.
void device_rules_broken(Buf *out, Bytes messages);

#endif
