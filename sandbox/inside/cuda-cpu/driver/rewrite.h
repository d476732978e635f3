// Turns preprocessed CUDA into C++ for include/pargrade/language.hpp. Every line keeps its number.
#ifndef CUDA_CPU_REWRITE_H
#define CUDA_CPU_REWRITE_H

#include "declaration.h"
#include "outcome.h"

typedef struct {
    Tokens *tokens;
    bool relaxed_constexpr; // device code may call the host's constexpr functions
    Outcome outcome;
    Buf errors;          // for OUTCOME_REFUSED, as a compiler prints them
    const char *feature; // for OUTCOME_UNSUPPORTED
} Rewrite;

// Edits the tokens. The caller disposes of `errors`.
Rewrite rewrite_cuda(Tokens *tokens, bool relaxed_constexpr);
// Adds to the end of the rewritten text a warning for each name that a later CUDA has removed.
void rewrite_removed_names(Buf *ending, const Tokens *tokens);
// Whether there is such a name, or one whose meaning has changed.
bool rewrite_has_removed_names(const Tokens *tokens);

// For the rewriter's own files. What is unsupported outranks what is refused.
void rewrite_refuse(Rewrite *rewrite, size_t index, const char *message);
void rewrite_unsupported(Rewrite *rewrite, const char *feature);
void rewrite_kernel_casts(Tokens *tokens);
void rewrite_check_sides(Rewrite *rewrite);
void rewrite_shared_variables(Rewrite *rewrite, const Declaration *declaration);
void rewrite_device_variables(Rewrite *rewrite, const Declaration *declaration, bool local);

#endif
