#include "rewrite.h"

#include <stdint.h>

static const char qualifiers[] =
    " __global__ __device__ __host__ __shared__ __constant__ __managed__ ";

// Where the walk is. Each member is the index of a token at which something ends.
typedef struct {
    size_t specifiers;  // those of the latest declaration
    size_t device_code; // the outermost function that a GPU can run
    size_t device_only; // the outermost that the host cannot
    size_t kernel;
    const char *kernel_name;
} Scope;

void rewrite_refuse(Rewrite *rewrite, size_t index, const char *message) {
    const PlacedToken *token = token_at(rewrite->tokens, index);
    buf_format(&rewrite->errors, "%.*s:%u: error: %s\n", (int)token->file.size, token->file.data,
               token->line, message);
    if (rewrite->outcome == OUTCOME_DONE)
        rewrite->outcome = OUTCOME_REFUSED;
}

void rewrite_unsupported(Rewrite *rewrite, const char *feature) {
    if (!rewrite->feature)
        rewrite->feature = feature;
    rewrite->outcome = OUTCOME_UNSUPPORTED;
}

// The first token of the expression that ends just before `end`: a::b<c>, table[i], (*pointer).
static size_t find_callee(const Tokens *tokens, size_t end) {
    const char *keywords = " else do return ";
    for (size_t last = end - 1; last < end;) {
        size_t first = last;
        if (token_among(tokens, last, " ) ] > >>> "))
            first = tokens_opener(tokens, last);
        else if (!token_is_word(tokens, last))
            break;
        bool after_name =
            token_is_word(tokens, first - 1) && !token_among(tokens, first - 1, keywords);
        if (first != last && (after_name || !token_at_is(tokens, first, "("))) {
            last = first - 1;
            continue;
        }
        first -= token_at_is(tokens, first - 1, "template");
        if (!token_among(tokens, first - 1, " :: . -> "))
            return first;
        last = first - 2;
        bool qualified = token_is_word(tokens, last) ? !token_among(tokens, last, keywords)
                                                     : token_at_is(tokens, last, ">");
        if (token_at_is(tokens, first - 1, "::") && !qualified)
            return first - 1;
    }
    return SIZE_MAX;
}

// How many tokens at `index` spell three of `sign` ("<" or ">"), with or without spaces; or 0.
static size_t chevrons_at(const Tokens *tokens, size_t index, const char *sign) {
    Bytes text = token_at(tokens, index)->text;
    if (text.size == 3 && text.data[0] == sign[0])
        return 1;
    bool spaced = token_at_is(tokens, index, sign) && token_at_is(tokens, index + 1, sign) &&
                  token_at_is(tokens, index + 2, sign);
    return spaced ? 3 : 0;
}

static size_t find_configuration_end(const Tokens *tokens, size_t index) {
    for (; index < tokens->list.count && !token_among(tokens, index, " ; ) } "); index++) {
        size_t length = chevrons_at(tokens, index, ">");
        if (length && token_at_is(tokens, index + length, "("))
            return index;
        if (token_at_nesting(tokens, index) > 0)
            index = tokens_closer(tokens, index);
    }
    return SIZE_MAX;
}

// k<<<a, b>>>(x) becomes (Launch(a, b), k(x)), so the compiler resolves the call as it would any.
static void rewrite_launch(Rewrite *rewrite, size_t open) {
    Tokens *tokens = rewrite->tokens;
    size_t callee = find_callee(tokens, open), inside = open + chevrons_at(tokens, open, "<");
    size_t close = find_configuration_end(tokens, inside);
    if (callee == SIZE_MAX || close == SIZE_MAX) {
        rewrite_refuse(rewrite, open, "expected a launch such as kernel<<<blocks, threads>>>(...)");
        return;
    }
    size_t arguments = close + chevrons_at(tokens, close, ">");
    for (size_t i = callee; i < inside; i++)
        token_replace(tokens, i, "");
    token_replace(tokens, callee, "(::pargrade_cuda::Launch(");
    tokens_erase(tokens, close, arguments);
    token_replace(tokens, close,
                  arena_format(tokens->arena, "), %s", tokens_joined(tokens, callee, open)));
    token_append(tokens, tokens_closer(tokens, arguments), ")");
}

// A kernel may take a reference to managed memory, which must not become a copy.
static const char *reference_captures(const Tokens *tokens, const Declaration *kernel) {
    Buf captures = {0};
    for (size_t i = kernel->specifiers; i < kernel->body; i++) {
        if (!token_at_is(tokens, i, "&") || token_at_is(tokens, i - 1, "="))
            continue;
        size_t name = i + 1;
        while (token_among(tokens, name, " __restrict__ __restrict . "))
            name++;
        if (token_is_word(tokens, name) && token_among(tokens, name + 1, " , ) = "))
            buf_format(&captures, ", &%s%s", token_at_text(tokens, name),
                       token_at_is(tokens, name - 1, ".") ? "..." : "");
    }
    return buf_finish(&captures, tokens->arena);
}

static void rewrite_kernel(Rewrite *rewrite, Scope *scope, const Declaration *kernel) {
    Tokens *tokens = rewrite->tokens;
    if (token_among(tokens, kernel->specifiers - 1, " int float double bool long unsigned char * "))
        rewrite_refuse(rewrite, kernel->specifiers, "a __global__ function must return void");
    if (!kernel->body)
        return;
    size_t bounds = declaration_find(tokens, kernel, "__launch_bounds__");
    const char *limit = bounds == SIZE_MAX ? "()"
                                           : tokens_joined(tokens, bounds + 1,
                                                           tokens_closer(tokens, bounds + 1) + 1);
    scope->kernel = kernel->last;
    scope->kernel_name =
        arena_format(tokens->arena, "\"%s\"", token_at_text(tokens, kernel->specifiers));
    token_prepend(tokens, kernel->body,
                  arena_format(tokens->arena,
                               "{ ::pargrade_cuda::kernel(%s, ::pargrade_cuda::launch_bounds%s, "
                               "[=%s]() mutable __attribute__((always_inline)) -> void ",
                               scope->kernel_name, limit, reference_captures(tokens, kernel)));
    token_append(tokens, kernel->last, "); }");
}

static void extend_to(size_t *end, size_t index) {
    *end = index > *end ? index : *end;
}

static void rewrite_function(Rewrite *rewrite, Scope *scope, const Declaration *function) {
    bool kernel = declaration_has(rewrite->tokens, function, "__global__");
    if (kernel)
        rewrite_kernel(rewrite, scope, function);
    if (!function->body || !(kernel || declaration_has(rewrite->tokens, function, "__device__")))
        return;
    extend_to(&scope->device_code, function->last);
    if (!declaration_has(rewrite->tokens, function, "__host__"))
        extend_to(&scope->device_only, function->last);
}

static void rewrite_declaration(Rewrite *rewrite, Scope *scope, size_t index) {
    Tokens *tokens = rewrite->tokens;
    Declaration found = declaration_around(tokens, index);
    scope->specifiers = found.specifiers;
    for (size_t i = index; i < found.specifiers; i++)
        if (token_among(tokens, i, qualifiers))
            tokens_erase(tokens, i, i + 1);
    if (found.is_function)
        rewrite_function(rewrite, scope, &found);
    else if (declaration_has(tokens, &found, "template"))
        rewrite_unsupported(rewrite, "variable templates in device memory");
    else if (declaration_has(tokens, &found, "__shared__"))
        rewrite_shared_variables(rewrite, &found);
    else if (!declaration_has(tokens, &found, "constexpr"))
        rewrite_device_variables(rewrite, &found, index < scope->device_code);
}

static void defer_assembly(Tokens *tokens, size_t first) {
    size_t open = first + 1 + token_is_word(tokens, first + 1);
    if (!token_at_is(tokens, open, "("))
        return;
    tokens_erase(tokens, first, tokens_closer(tokens, open) + 1);
    token_replace(tokens, first, "pargrade_cuda_unsupported(\"inline PTX\")");
}

static void rewrite_device_word(Rewrite *rewrite, const Scope *scope, size_t index) {
    Tokens *tokens = rewrite->tokens;
    if (index < scope->device_only && token_among(tokens, index, " asm __asm __asm__ "))
        defer_assembly(tokens, index);
    else if (index < scope->kernel && token_among(tokens, index, " __func__ __FUNCTION__ "))
        token_replace(tokens, index, scope->kernel_name);
    else if (token_at_is(tokens, index, "new") && !token_at_is(tokens, index + 1, "(") &&
             !token_at_is(tokens, index - 1, "operator"))
        token_append(tokens, index, " (::pargrade_cuda::DeviceHeap())");
}

static void rewrite_word(Rewrite *rewrite, Scope *scope, size_t index) {
    Tokens *tokens = rewrite->tokens;
    bool local_static = index < scope->device_only && token_at_is(tokens, index, "static");
    if (index >= scope->specifiers && (local_static || token_among(tokens, index, qualifiers)))
        rewrite_declaration(rewrite, scope, index);
    else if (token_at_is(tokens, index, "__launch_bounds__") && token_at_is(tokens, index + 1, "("))
        tokens_erase(tokens, index, tokens_closer(tokens, index + 1) + 1);
    // Not a macro, because the C++ library writes __attribute__((__noinline__)).
    else if (token_at_is(tokens, index, "__noinline__") &&
             !token_among(tokens, index - 1, " ( , :: "))
        token_replace(tokens, index, "__attribute__((noinline))");
    else if (index < scope->device_code)
        rewrite_device_word(rewrite, scope, index);
}

// With a brace missing, the rest of the file would be taken for a part of one kernel.
static bool check_brackets(Rewrite *rewrite) {
    Tokens *tokens = rewrite->tokens;
    VEC(size_t) open = {0};
    for (size_t i = 0; i <= tokens->list.count; i++) {
        if (token_at_nesting(tokens, i) > 0)
            *VEC_ADD(tokens->arena, &open) = i;
        if (i < tokens->list.count && token_at_nesting(tokens, i) >= 0)
            continue;
        size_t opener = open.count ? open.items[--open.count] : SIZE_MAX;
        const char *closer = token_at_is(tokens, opener, "(")   ? ")"
                             : token_at_is(tokens, opener, "[") ? "]"
                                                                : "}";
        if (opener == SIZE_MAX ? i == tokens->list.count : token_at_is(tokens, i, closer))
            continue;
        bool stray = opener == SIZE_MAX || (closer[0] == '}' && i < tokens->list.count);
        size_t fault = stray ? i : opener;
        rewrite_refuse(
            rewrite, fault,
            arena_format(tokens->arena, "this '%s' has no partner", token_at_text(tokens, fault)));
        return false;
    }
    return true;
}

Rewrite rewrite_cuda(Tokens *tokens, bool relaxed_constexpr) {
    Rewrite rewrite = {.tokens = tokens, .relaxed_constexpr = relaxed_constexpr};
    if (!check_brackets(&rewrite))
        return rewrite;
    Scope scope = {0};
    for (size_t i = 0; i < tokens->list.count; i++) {
        if (token_is_word(tokens, i))
            rewrite_word(&rewrite, &scope, i);
        else if (chevrons_at(tokens, i, "<") && !token_at_is(tokens, i - 1, "operator"))
            rewrite_launch(&rewrite, i);
    }
    rewrite_kernel_casts(tokens);
    rewrite_check_sides(&rewrite);
    return rewrite;
}
