// Tells a real part of CUDA that is not emulated from a mistake in the program.
#ifndef CUDA_CPU_UNSUPPORTED_H
#define CUDA_CPU_UNSUPPORTED_H

#include "base/buf.h"

// The feature that a header belongs to, by its name in an #include; or NULL.
const char *unsupported_header(const char *name);
// The feature whose absence g++'s `messages` complain of; or NULL. `names` has one real name that
// is not emulated on each line.
const char *unsupported_in_messages(Arena *arena, Bytes messages, Bytes names);

#endif
