#include "declaration.h"

#include <stdint.h>

static const char with_arguments[] =
    " __attribute__ alignas decltype __typeof__ typeof __launch_bounds__ __declspec ";

static size_t find_first(const Tokens *tokens, size_t index) {
    while (index > 0 && !token_among(tokens, index - 1, " ; { } : ( ")) {
        size_t previous = index - 1;
        if (token_at_is(tokens, previous, "]") && !token_at_is(tokens, previous - 1, "]"))
            break; // a lambda's captures
        if (token_among(tokens, previous, " ) ] "))
            previous = tokens_opener(tokens, previous);
        if (previous == SIZE_MAX)
            break;
        index = previous;
    }
    return index;
}

static size_t skip_template_arguments(const Tokens *tokens, size_t index) {
    for (long depth = 0; index < tokens->list.count && !token_at_is(tokens, index, ";"); index++) {
        if (token_at_nesting(tokens, index) > 0)
            index = tokens_closer(tokens, index);
        else if (token_at_is(tokens, index, "<") && token_is_word(tokens, index - 1))
            depth++;
        else if (token_among(tokens, index, " > >>> "))
            depth -= (long)token_at(tokens, index)->text.size;
        if (depth <= 0)
            break;
    }
    return index + 1;
}

static bool opens_class(const Tokens *tokens, size_t index) {
    const char *keys = " struct class union enum ";
    return token_at_is(tokens, index, "{") &&
           (token_among(tokens, index - 1, keys) || token_among(tokens, index - 2, keys));
}

// Moves over specifiers and a name, to the sign that shows what is being declared.
static size_t skip_to_sign(size_t *name, const Tokens *tokens, size_t index) {
    while (index < tokens->list.count) {
        bool attribute = token_at_is(tokens, index, "[") && token_at_is(tokens, index + 1, "[");
        bool pointer = token_at_is(tokens, index, "(") && token_at_is(tokens, index + 1, "*");
        if (token_among(tokens, index, with_arguments))
            index = tokens_closer(tokens, index + 1) + 1;
        else if (attribute || opens_class(tokens, index))
            index = tokens_closer(tokens, index) + 1;
        else if (token_at_is(tokens, index, "<"))
            index = skip_template_arguments(tokens, index);
        else if (!pointer && token_among(tokens, index, " ( ) [ { } = , ; operator "))
            break;
        else if (token_is_word(tokens, index++))
            *name = index - 1;
    }
    return index;
}

static void read_function(Declaration *out, const Tokens *tokens, size_t index) {
    bool initializers = false;
    out->is_function = true;
    for (; index < tokens->list.count && !token_among(tokens, index, " ; } "); index++) {
        initializers |= token_at_is(tokens, index, ":");
        bool member = initializers && !token_among(tokens, index - 1, " ) } . ");
        if (token_at_is(tokens, index, "{") && !member) {
            out->body = index;
            index = tokens_closer(tokens, index);
            break;
        }
        if (token_at_nesting(tokens, index) > 0)
            index = tokens_closer(tokens, index);
    }
    out->last = index;
}

// Moves over bounds and an initializer, to the "," or ";" after them.
static size_t skip_declarator(Declarator *declarator, const Tokens *tokens, size_t index) {
    while (index < tokens->list.count && !token_among(tokens, index, " , ; } ")) {
        bool after_declarator =
            index - 1 == declarator->name || token_among(tokens, index - 1, " ] ) ");
        declarator->initialized |= after_declarator && token_among(tokens, index, " = { ");
        if (token_at_nesting(tokens, index) > 0)
            index = tokens_closer(tokens, index) + 1;
        else if (token_at_is(tokens, index, "<") && token_is_word(tokens, index - 1) &&
                 token_among(tokens, skip_template_arguments(tokens, index), " ( { :: , ; "))
            index = skip_template_arguments(tokens, index);
        else
            index++;
    }
    return index;
}

static void read_variables(Declaration *out, const Tokens *tokens, size_t name, size_t index) {
    for (;;) {
        Declarator *declarator = VEC_ADD(tokens->arena, &out->variables);
        declarator->name = name;
        index = declarator->end = skip_declarator(declarator, tokens, index);
        if (!token_at_is(tokens, index, ","))
            break;
        index = skip_to_sign(&name, tokens, index + 1);
    }
    out->last = index;
}

static bool is_literal(TokenKind kind) {
    return kind == TOKEN_NUMBER || kind == TOKEN_STRING || kind == TOKEN_CHARACTER;
}

Declaration declaration_around(const Tokens *tokens, size_t index) {
    Declaration found = {.first = find_first(tokens, index)};
    size_t name = index, sign = skip_to_sign(&name, tokens, index);
    bool lambda = token_among(tokens, name, " __host__ __device__ ");
    bool constructed = is_literal(token_at(tokens, sign + 1)->kind);
    found.specifiers = lambda || token_at_is(tokens, sign, "operator") ? sign : name;
    if (found.specifiers == sign || (token_at_is(tokens, sign, "(") && !constructed))
        read_function(&found, tokens, sign);
    else
        read_variables(&found, tokens, name, sign);
    return found;
}

size_t declaration_find(const Tokens *tokens, const Declaration *declaration, const char *word) {
    for (size_t i = declaration->first; i < declaration->specifiers; i++)
        if (token_at_is(tokens, i, word))
            return i;
    return SIZE_MAX;
}

bool declaration_has(const Tokens *tokens, const Declaration *declaration, const char *word) {
    return declaration_find(tokens, declaration, word) != SIZE_MAX;
}
