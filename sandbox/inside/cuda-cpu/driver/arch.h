// nvcc preprocesses a file twice, and defines __CUDA_ARCH__ only for the device. Here one
// compilation serves both sides, so the device's function bodies are put into the host's text.
#ifndef CUDA_CPU_ARCH_H
#define CUDA_CPU_ARCH_H

#include "tokens.h"

// False if the device has a function of its own for which the host's text has no place.
bool arch_merge(Buf *out, const Tokens *host, const Tokens *device);

#endif
