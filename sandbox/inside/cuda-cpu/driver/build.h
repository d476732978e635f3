// One call of the driver: its folders, and the steps that run g++.
#ifndef CUDA_CPU_BUILD_H
#define CUDA_CPU_BUILD_H

#include "options.h"
#include "outcome.h"
#include "unsupported.h"

typedef struct {
    Arena *arena;
    Options options;
    const char *sources; // holds include/ and runtime/
    const char *scratch;
} Build;

// Each of these prints what went wrong on standard error.

// Does what the options ask.
Outcome build_goal(Build *build);
// Compiles the runtime into `folder`.
Outcome build_runtime(Build *build, const char *folder);

// A NULL `output` is standard output.
Outcome unit_preprocess(Build *build, const Input *input, const char *output);
Outcome unit_compile(Build *build, const Input *input, const char *object);

// Whether a real nvcc, if there is one, finds errors in the file, whose tokens these are.
bool judge_refuses(Build *build, const Input *input, const Tokens *tokens);
// Whether there is one, and it compiles the file.
bool judge_accepts(Build *build, const Input *input);

// Writes the stand-ins for the toolkit's other headers into the scratch folder.
bool headers_write(Build *build, Error *error);
void headers_add_flags(Strings *command, Build *build);
// The first feature that the text includes and that is not emulated at all; or NULL.
const char *headers_lacking_feature(Build *build, const Tokens *tokens);

typedef struct {
    Outcome outcome;
    Bytes messages;
    Gaps gaps; // what a failure may be owed to
} Attempt;

// tool_run in two halves. The first prints only what is wrong with the machine.
Attempt tool_attempt(Build *build, const Strings *command);
Outcome tool_conclude(const Attempt *attempt);
// Runs a compiler or linker. A failure for want of a real CUDA name is OUTCOME_UNSUPPORTED.
Outcome tool_run(Build *build, const Strings *command);
Outcome report_unsupported(const char *feature);
// Disposes of the error.
Outcome report_error(Error *error);

// Whether an environment variable has that value.
bool setting_is(const char *name, const char *value);

#endif
