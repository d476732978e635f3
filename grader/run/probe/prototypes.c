#include "probe/prototypes.h"

#include <ctype.h>

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static size_t token_size(Bytes rest) {
    size_t size = 1;
    if (bytes_start_with(rest, "..."))
        return 3;
    if (is_word_byte(rest.data[0])) {
        while (size < rest.size && is_word_byte(rest.data[size]))
            size++;
    } else if (rest.data[0] == '"') {
        while (size < rest.size && rest.data[size] != '"')
            size += rest.data[size] == '\\' ? 2 : 1;
        size++;
    }
    return size < rest.size ? size : rest.size;
}

static void read_tokens(Strings *out, Arena *arena, Bytes header) {
    for (Bytes line; bytes_next_line(&line, &header);) {
        if (bytes_start_with(bytes_trim(line), "#"))
            continue;
        while ((line = bytes_trim(line)).size) {
            size_t size = token_size(line);
            *VEC_ADD(arena, out) = arena_copy(arena, line.data, size);
            line = bytes_slice(line, size, line.size);
        }
    }
}

// Tokens from `start` up to `end`.
typedef struct {
    const char **start, **end;
} Span;

static const char *joined(Arena *arena, const char **start, const char **end) {
    Buf text = {0};
    buf_add_text(&text, "");
    for (const char **token = start; token < end; token++)
        buf_format(&text, "%s%s", token == start ? "" : " ", *token);
    return buf_finish(&text, arena);
}

// The first of the one-byte tokens in `wanted` outside parentheses, or the span's end.
static const char **find_outer(Span span, const char *wanted) {
    int depth = 0;
    for (const char **token = span.start; token < span.end; token++) {
        if (depth == 0 && **token && strchr(wanted, **token))
            return token;
        depth += (**token == '(') - (**token == ')');
    }
    return span.end;
}

static bool add_parameter(Prototype *prototype, Arena *arena, Span span) {
    if (span.end - span.start == 1 && string_equal(*span.start, "void"))
        return true;
    if (span.end - span.start == 1 && string_equal(*span.start, "..."))
        return prototype->variadic = true;
    const char **suffix = find_outer(span, "[(");
    if (suffix == span.start || (suffix < span.end && **suffix == '('))
        return false;
    bool named = suffix - span.start > 1 && is_word_byte(*suffix[-1]);
    *VEC_ADD(arena, &prototype->parameters) = (Parameter){
        .type = joined(arena, span.start, suffix - named),
        .name = named ? suffix[-1] : "",
        .suffix = joined(arena, suffix, span.end),
    };
    return true;
}

static bool read_parameters(Prototype *prototype, Arena *arena, Span rest) {
    for (;;) {
        const char **end = find_outer(rest, ",)");
        if (end == rest.end || !add_parameter(prototype, arena, (Span){rest.start, end}))
            return false;
        if (**end == ')')
            return true;
        rest.start = end + 1;
    }
}

bool prototypes_have(const Prototypes *list, const char *name) {
    VEC_EACH (prototype, list)
        if (string_equal(prototype->name, name))
            return true;
    return false;
}

// Every result type in MPI is one word.
void prototypes_read(Prototypes *out, Arena *arena, Bytes header) {
    Strings tokens = {0};
    read_tokens(&tokens, arena, header);
    for (size_t i = 1; i + 1 < tokens.count; i++) {
        const char **token = tokens.items + i;
        if (!string_starts_with(*token, "PMPI_") || *token[1] != '(' || !is_word_byte(*token[-1]))
            continue;
        Prototype prototype = {.result = token[-1], .name = *token + strlen("PMPI_")};
        Span rest = {token + 2, tokens.items + tokens.count};
        if (!prototypes_have(out, prototype.name) && read_parameters(&prototype, arena, rest))
            *VEC_ADD(arena, out) = prototype;
    }
}
