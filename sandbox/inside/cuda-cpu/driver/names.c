// What has to be done wherever a program uses certain names.
#include "functions.h"
#include "rewrite.h"

static const char calls_removed_in_13[] =
    " cudaThreadSynchronize cudaThreadExit cudaThreadSetCacheConfig ";
static const char fields_removed_in_13[] =
    " clockRate memoryClockRate deviceOverlap kernelExecTimeoutEnabled computeMode"
    " maxTexture1DLinear singleToDoublePrecisionPerfRatio cooperativeMultiDeviceLaunch ";
static const char changed_since_11[] =
    " cudaMemPrefetchAsync cudaMemAdvise cudaGraphAddDependencies cudaStreamGetCaptureInfo"
    " cudaBindTexture cudaBindTexture2D cudaBindTextureToArray unary_function binary_function"
    " identity Sum Min Max ";

// A program that has a field or variable of that name may mean its own.
static bool is_only_a_member(const Tokens *tokens, const char *name) {
    for (size_t i = 0; i < tokens->list.count; i++)
        if (token_at_is(tokens, i, name) && !token_at(tokens, i)->in_system_header &&
            !token_among(tokens, i - 1, " . -> "))
            return false;
    return true;
}

static bool was_removed(const Tokens *tokens, size_t index) {
    return token_among(tokens, index, calls_removed_in_13) ||
           (token_among(tokens, index, fields_removed_in_13) &&
            is_only_a_member(tokens, token_at_text(tokens, index)));
}

bool rewrite_has_removed_names(const Tokens *tokens) {
    for (size_t i = 0; i < tokens->list.count; i++)
        if (!token_at(tokens, i)->in_system_header &&
            (was_removed(tokens, i) || token_among(tokens, i, changed_since_11)))
            return true;
    return false;
}

// The warning comes before main, from the name's line, because nvcc would not wait for a call.
void rewrite_removed_names(Buf *ending, const Tokens *tokens) {
    for (size_t i = 0; i < tokens->list.count; i++) {
        const PlacedToken *token = token_at(tokens, i);
        if (!token->in_system_header && was_removed(tokens, i))
            buf_format(ending,
                       "\n# %u \"%.*s\"\nstatic const bool __removed_%zu __attribute__((unused)) ="
                       " ::pargrade_cuda::warn_removed(\"%s\");\n",
                       token->line, (int)token->file.size, token->file.data, i,
                       token_at_text(tokens, i));
    }
}

// Whether (void *) or static_cast<void *>( ends just before `index`.
static bool follows_cast(const Tokens *tokens, size_t index) {
    size_t star = index - (token_at_is(tokens, index - 1, "(") ? 3 : 2);
    return token_at_is(tokens, star, "*") && token_at_is(tokens, star - 1, "void") &&
           token_among(tokens, star + 1, " ) > ");
}

static void keep_type(Tokens *tokens, size_t name) {
    size_t first = name - token_at_is(tokens, name - 1, "&"), last = name;
    if (!follows_cast(tokens, first))
        return;
    if (token_at_is(tokens, name + 1, "<"))
        for (last += 2; last < tokens->list.count && !(token_at_is(tokens, last, ">") &&
                                                       tokens_opener(tokens, last) == name + 1);)
            last++;
    if (!token_among(tokens, last + 1, " , ) ; } : "))
        return;
    token_prepend(tokens, first, "::pargrade_cuda::callable(");
    token_append(tokens, last, ")");
}

// cudaLaunchKernel gets a kernel as a void *, so its type is noted before the cast loses it.
void rewrite_kernel_casts(Tokens *tokens) {
    Functions functions = functions_find(tokens);
    for (size_t i = 0; i < tokens->list.count; i++) {
        if (token_at(tokens, i)->in_system_header || !token_among(tokens, i - 1, " ) ( & "))
            continue;
        bool is_kernel = false;
        VEC_EACH (function, &functions)
            is_kernel |= function->is_kernel && token_at_is(tokens, i, function->name);
        if (is_kernel)
            keep_type(tokens, i);
    }
}
