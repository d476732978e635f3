// A host method is marked as deprecated, and that warning is on only in device code. So it is g++
// that works out what a call means.
#include "device_rules.h"

#include "functions.h"

#include <string.h>

#define MARK "a host function, which device code cannot call; mark it __device__"

static const char *on_own_lines(const Tokens *tokens, size_t index, const char *pragmas) {
    const PlacedToken *token = token_at(tokens, index);
    return arena_format(tokens->arena, "\n%s\n# %u \"%.*s\"\n", pragmas, token->line,
                        (int)token->file.size, token->file.data);
}

// nvcc lets device code name a host function where it is not called.
static bool may_only_name_a_call(const Tokens *tokens, const Declaration *function) {
    for (size_t i = function->body; i < function->last; i++)
        if (token_among(tokens, i, " decltype noexcept ") ||
            (token_at_is(tokens, i, "sizeof") && token_among(tokens, i + 3, " . -> :: ( ")))
            return true;
    return false;
}

static void enclose(Tokens *tokens, const Declaration *function, bool checks_calls) {
    const char *pragmas = arena_format(
        tokens->arena, "#pragma GCC diagnostic push\n#pragma GCC diagnostic error \"-Wvla\"%s",
        !checks_calls || may_only_name_a_call(tokens, function)
            ? ""
            : "\n#pragma GCC diagnostic warning \"-Wdeprecated-declarations\"");
    token_append(tokens, function->body, on_own_lines(tokens, function->body, pragmas));
    token_prepend(tokens, function->last,
                  on_own_lines(tokens, function->last, "#pragma GCC diagnostic pop"));
}

// Gives the last token of the member that starts at `first`.
static size_t mark_member(Tokens *tokens, size_t first, size_t end) {
    size_t sign = first;
    bool exempt = false;
    for (; sign < end && !token_among(tokens, sign, " ( { ; = "); sign++)
        exempt |= token_among(tokens, sign,
                              " __device__ __global__ constexpr template friend typedef using "
                              "static_assert __attribute__ alignas decltype ~ [ ");
    size_t last = sign;
    while (last < end && !token_among(tokens, last, " ; { ")) {
        exempt |= token_among(tokens, last, " __device__ default ");
        last = (token_at_nesting(tokens, last) > 0 ? tokens_closer(tokens, last) : last) + 1;
    }
    bool has_body = token_at_is(tokens, last, "{");
    if (!exempt && token_at_is(tokens, sign, "(") && !token_at_is(tokens, sign + 1, "*") &&
        (has_body || token_among(tokens, last - 1, " ) const ")) && token_is_word(tokens, first) &&
        !token_at_is(tokens, sign - 2, "<"))
        token_prepend(tokens, first, "__attribute__((deprecated(\"" MARK "\"))) ");
    return has_body ? tokens_closer(tokens, last) : last;
}

// Gives the class's "}", or `key` if that starts no class.
static size_t mark_class(Tokens *tokens, size_t key) {
    size_t open = key + 2;
    if (token_at_is(tokens, open, ":"))
        while (open < tokens->list.count && !token_among(tokens, open, " { ; ( "))
            open++;
    if (!token_at_is(tokens, open, "{") || token_at_is(tokens, key - 1, "enum"))
        return key;
    size_t end = tokens_closer(tokens, open);
    for (size_t i = open + 1; i < end; i++)
        i = token_among(tokens, i, " public protected private ") ? i + 1
                                                                 : mark_member(tokens, i, end);
    return end;
}

// The methods of a class that is defined within a function run where that function does.
static void mark_host_methods(Tokens *tokens) {
    for (size_t i = 0; i < tokens->list.count; i++) {
        if (token_at(tokens, i)->in_system_header)
            continue;
        if (token_among(tokens, i, " struct class "))
            i = mark_class(tokens, i);
        else if (token_at_is(tokens, i, "{") && token_among(tokens, i - 1, " ) const noexcept "))
            i = tokens_closer(tokens, i);
    }
}

void device_rules_add(Tokens *tokens, bool sides_are_known) {
    Functions functions = functions_find(tokens);
    token_prepend(tokens, 0,
                  on_own_lines(tokens, 0,
                               "#pragma GCC diagnostic ignored \"-Wvla\"\n"
                               "#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\""));
    VEC_EACH (function, &functions)
        if (!function->on_host && function->declaration.body)
            enclose(tokens, &function->declaration,
                    function_is_surely_compiled(tokens, &functions, function));
    if (sides_are_known)
        mark_host_methods(tokens);
}

void device_rules_broken(Buf *out, Bytes messages) {
    static const char warning[] = ": warning: ", verdict[] = " is deprecated: " MARK;
    for (Bytes line; bytes_next_line(&line, &messages);) {
        const char *place_end = memmem(line.data, line.size, warning, strlen(warning));
        const char *name_end = memmem(line.data, line.size, verdict, strlen(verdict));
        const char *name = place_end ? place_end + strlen(warning) : NULL;
        if (name && name_end && name < name_end)
            buf_format(out, "%.*s: error: %.*s is " MARK "\n", (int)(place_end - line.data),
                       line.data, (int)(name_end - name), name);
    }
}
