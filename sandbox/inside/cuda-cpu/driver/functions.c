#include "functions.h"

// Gives the index of the first token after the specifiers.
static size_t add_function(Functions *out, const Tokens *tokens, size_t specifier, bool at_top) {
    Declaration found = declaration_around(tokens, specifier);
    if (!found.is_function)
        return found.specifiers;
    bool kernel = declaration_has(tokens, &found, "__global__");
    bool device = kernel || declaration_has(tokens, &found, "__device__");
    *VEC_ADD(tokens->arena, out) = (Function){
        .declaration = found,
        .name = token_at_text(tokens, found.specifiers),
        .on_host = !device || declaration_has(tokens, &found, "__host__"),
        .on_device = device,
        .is_kernel = kernel,
        .at_top = at_top && !token_at_is(tokens, found.specifiers - 1, "::"),
    };
    return found.specifiers;
}

static bool names_a_definition(const Tokens *tokens, size_t index) {
    return token_is_word(tokens, index) && token_at_is(tokens, index + 1, "(") &&
           token_at_is(tokens, tokens_closer(tokens, index + 1) + 1, "{");
}

Functions functions_find(const Tokens *tokens) {
    Functions found = {0};
    for (size_t i = 0, depth = 0, specifiers_end = 0; i < tokens->list.count; i++) {
        depth += token_at_is(tokens, i, "{");
        depth -= token_at_is(tokens, i, "}");
        if (token_at(tokens, i)->in_system_header || (i && i <= specifiers_end))
            continue;
        if (token_among(tokens, i, " __global__ __device__ __host__ ") ||
            (depth == 0 && names_a_definition(tokens, i)))
            specifiers_end = add_function(&found, tokens, i, depth == 0);
    }
    return found;
}

static bool body_mentions(const Tokens *tokens, const Declaration *function, const char *name) {
    for (size_t i = function->body; function->body && i < function->last; i++)
        if (token_at_is(tokens, i, name))
            return true;
    return false;
}

bool function_is_surely_compiled(const Tokens *tokens, const Functions *all,
                                 const Function *function) {
    const Declaration *declaration = &function->declaration;
    if (function->is_kernel ||
        (function->at_top && !declaration_has(tokens, declaration, "inline") &&
         !declaration_has(tokens, declaration, "static")))
        return true;
    VEC_EACH (kernel, all)
        if (function->at_top && kernel->is_kernel &&
            !declaration_has(tokens, &kernel->declaration, "template") &&
            body_mentions(tokens, &kernel->declaration, function->name))
            return true;
    return false;
}
