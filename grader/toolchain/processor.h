// What is compiled with a flag like -march=native may not run on another processor.
#ifndef TOOLCHAIN_PROCESSOR_H
#define TOOLCHAIN_PROCESSOR_H

#include "base/hash.h"
#include "base/vec.h"

#define THIS_PROCESSOR "/proc/cpuinfo"

// If a flag says "=native", adds the model and the features that the file `cpuinfo` gives for its
// first processor. Otherwise it adds nothing.
void hasher_add_processor(Hasher *hasher, const Strings *flags, const char *cpuinfo);

#endif
