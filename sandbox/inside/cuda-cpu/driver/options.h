// nvcc's command line, sorted into what g++ needs.
#ifndef CUDA_CPU_OPTIONS_H
#define CUDA_CPU_OPTIONS_H

#include "base/error.h"
#include "base/vec.h"

typedef enum {
    GOAL_PROGRAM,
    GOAL_OBJECTS,
    GOAL_PREPROCESSED,
    GOAL_ARCHIVE,
    GOAL_DEVICE_LINK,
    GOAL_VERSION
} Goal;
typedef enum { INPUT_LINKED, INPUT_CUDA, INPUT_CXX, INPUT_C } InputKind;

typedef struct {
    InputKind kind;
    const char *text; // a path; INPUT_LINKED is also a flag whose place among the files matters
} Input;

typedef struct {
    Goal goal;
    const char *host_compiler; // from --as: the call is one of this compiler, not of nvcc
    const char *language;      // from -x, or NULL
    bool names_cuda_library;
    const char *output;      // or NULL
    const char *unsupported; // the first option that cannot be honoured, or NULL
    bool lists_dependencies; // -MD or -MMD
    bool relaxed_constexpr;
    VEC(Input) inputs;
    Strings preprocessor, compiler; // `compiler` goes to every step
    Strings for_nvcc;               // the arguments, as they came, that bear on what a source means
    const char *cxx_standard, *c_standard;
} Options;

// Options that nvcc does not know go to the compiler, so that MPI's flags can be given as they are.
bool options_read(Options *out, Arena *arena, const char *const *arguments, Error *error);

#endif
