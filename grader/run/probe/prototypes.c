#include "probe/prototypes.h"

#include "base/lexer.h"

typedef VEC(Token) Tokens;

static Tokens tokens_of(Arena *arena, Bytes header) {
    static const LongMark ellipsis[] = {{"...", "..."}, {0}};
    Lexer lexer = lexer_start(arena, header);
    lexer.long_marks = ellipsis;
    Tokens tokens = {0};
    for (Token token; lexer_next_in_code(&token, &lexer);)
        *VEC_ADD(arena, &tokens) = token;
    return tokens;
}

// Tokens from `start` up to `end`.
typedef struct {
    const Token *start, *end;
} Span;

static const char *joined(Arena *arena, const Token *start, const Token *end) {
    Buf text = {0};
    for (const Token *token = start; token < end; token++) {
        buf_add_text(&text, token == start ? "" : " ");
        buf_add(&text, token->text);
    }
    return buf_finish(&text, arena);
}

// The first of the marks in `wanted` outside parentheses, or the span's end.
static const Token *find_outer(Span span, const char *wanted) {
    int depth = 0;
    for (const Token *token = span.start; token < span.end; token++) {
        if (depth == 0 && token_is_among(token, wanted))
            return token;
        depth += token_is(token, "(") - token_is(token, ")");
    }
    return span.end;
}

static bool add_parameter(Prototype *prototype, Arena *arena, Span span) {
    if (span.end - span.start == 1 && token_is(span.start, "void"))
        return true;
    if (span.end - span.start == 1 && token_is(span.start, "..."))
        return prototype->variadic = true;
    const Token *suffix = find_outer(span, "[ (");
    if (suffix == span.start || (suffix < span.end && token_is(suffix, "(")))
        return false;
    bool named = suffix - span.start > 1 && suffix[-1].kind == TOKEN_WORD;
    *VEC_ADD(arena, &prototype->parameters) = (Parameter){
        .type = joined(arena, span.start, suffix - named),
        .name = named ? token_text(arena, suffix - 1) : "",
        .suffix = joined(arena, suffix, span.end),
    };
    return true;
}

static bool read_parameters(Prototype *prototype, Arena *arena, Span rest) {
    for (;;) {
        const Token *end = find_outer(rest, ", )");
        if (end == rest.end || !add_parameter(prototype, arena, (Span){rest.start, end}))
            return false;
        if (token_is(end, ")"))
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
    Tokens tokens = tokens_of(arena, header);
    for (size_t i = 1; i + 1 < tokens.count; i++) {
        const Token *token = tokens.items + i;
        if (!bytes_start_with(token->text, "PMPI_") || !token_is(token + 1, "(") ||
            token[-1].kind != TOKEN_WORD)
            continue;
        Prototype prototype = {.result = token_text(arena, token - 1),
                               .name = token_text(arena, token) + strlen("PMPI_")};
        Span rest = {token + 2, tokens.items + tokens.count};
        if (!prototypes_have(out, prototype.name) && read_parameters(&prototype, arena, rest))
            *VEC_ADD(arena, out) = prototype;
    }
}
