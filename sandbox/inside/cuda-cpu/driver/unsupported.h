// Tells a real part of CUDA that is not emulated from a mistake in the program.
#ifndef CUDA_CPU_UNSUPPORTED_H
#define CUDA_CPU_UNSUPPORTED_H

#include "tokens.h"

// What a header of the toolkit holds here if include/ lacks it. `name` is as in an #include.
const char *unsupported_header_text(const char *name);
// The feature of such a header if it is not emulated at all; or NULL.
const char *unsupported_header(const char *name);
// The library whose namespace the program opens, so that any unknown name may be one of its own.
const char *unsupported_open_namespace(const Tokens *tokens);

typedef struct {
    const char *feature;
    const char *name; // what was missed; NULL if the complaint is about something else
} Gap;
typedef VEC(Gap) Gaps;

// What g++'s `messages` complain of that may be the emulator's fault. `names` has one real name
// that is not emulated on each line.
Gaps unsupported_in_messages(Arena *arena, Bytes messages, Bytes names);

// Whether they miss a name in a library that is emulated in part, and the real one lacks it too.
// `names` has one of the real libraries' names on each line.
bool unsupported_is_misspelt(Arena *arena, Bytes messages, Bytes names);

// Empties each block of statements that uses a missed name, so that it ends the program as
// unsupported only if it is entered. False if there is no such block.
bool unsupported_defer(Tokens *tokens, const Gaps *gaps);

#endif
