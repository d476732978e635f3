// For keys: a time, or what is compiled with -march=native, holds for one kind of processor.
#ifndef TOOLCHAIN_PROCESSOR_H
#define TOOLCHAIN_PROCESSOR_H

#include "base/hash.h"
#include "base/vec.h"

#define THIS_PROCESSOR "/proc/cpuinfo"

// Adds the model and the features that the file `cpuinfo` gives for its first processor.
void hasher_add_processor(Hasher *hasher, const char *cpuinfo);
// Only if a flag says "=native".
void hasher_add_native_processor(Hasher *hasher, const Strings *flags, const char *cpuinfo);

#endif
