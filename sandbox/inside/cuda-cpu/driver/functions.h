// The functions that a program declares outside system headers, and the side that each runs on.
#ifndef CUDA_CPU_FUNCTIONS_H
#define CUDA_CPU_FUNCTIONS_H

#include "declaration.h"

typedef struct {
    Declaration declaration;
    const char *name;
    bool on_host, on_device, is_kernel;
    bool at_top; // in no class, namespace or other function
} Function;

typedef VEC(Function) Functions;

// In the order of the text: all that have a CUDA qualifier, and those without that are defined at
// the top.
Functions functions_find(const Tokens *tokens);
// nvcc looks at the calls in a device function only if it makes code of it.
bool function_is_surely_compiled(const Tokens *tokens, const Functions *all,
                                 const Function *function);

#endif
