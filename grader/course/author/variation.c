#include "author/variation.h"

#include <ctype.h>

#define SEEDING "srand srand48 srandom rand_r seed mt19937 mt19937_64 default_random_engine"
#define MANIPULATORS "fixed scientific setprecision setw setfill left right flush"

// One printing statement, and the line of output that it is at.
typedef struct {
    Variation *variation;
    Buf pattern;
    bool has_words, has[ORIGIN_CLOCK + 1];
    bool is_unfit; // some line has a time, and cannot be ignored without losing a result
} Printing;

static void end_line(Printing *printing) {
    Variation *variation = printing->variation;
    Arena *arena = &variation->origins.arena;
    const char *pattern = arena_format(arena, "^%s$", buf_finish(&printing->pattern, arena));
    bool is_timed = printing->has[ORIGIN_CLOCK];
    variation->names_threads |= printing->has[ORIGIN_THREAD] && !is_timed;
    if (is_timed && !strings_contain(&variation->timed_lines, pattern))
        strings_add(arena, &variation->timed_lines, pattern);
    *printing = (Printing){
        .variation = variation,
        .is_unfit = printing->is_unfit ||
                    (is_timed && (printing->has[ORIGIN_COMPUTED] || !printing->has_words))};
}

static void add_value(Printing *printing, TokenSpan value) {
    printing->has[origin_of(&printing->variation->origins, value)] = true;
    buf_add_text(&printing->pattern, ".+");
}

// Returns how many bytes of the literal it took. Braces would be read as a test's placeholders.
static size_t add_character(Printing *printing, const char *at) {
    bool is_escape = *at == '\\';
    printing->has_words |= isalpha((unsigned char)*at);
    if (is_escape && at[1] == 'n')
        end_line(printing);
    else if (is_escape || strchr("{}\t\n", *at))
        buf_add_char(&printing->pattern, '.');
    else
        buf_format(&printing->pattern, "%s%c", strchr("^$.|?*+()[]", *at) ? "\\" : "", *at);
    return is_escape && at[1] ? 2 : 1;
}

// `arguments` is NULL unless the literal is a format; it then starts at the comma before the next.
static void add_literal(Printing *printing, const Token *literal, TokenSpan *arguments) {
    Bytes inside = token_inside(literal);
    const char *at = arena_copy(&printing->variation->origins.arena, inside.data, inside.size);
    while (*at) {
        if (!arguments || *at != '%' || *++at == '%') {
            at += add_character(printing, at);
            continue;
        }
        size_t size = strspn(at, "-+ #'0123456789.*hlLjzt");
        for (size_t i = 0; i <= size && arguments->first < arguments->end; i++) {
            if (i < size && at[i] != '*')
                continue;
            TokenSpan value = expression_at(arguments->first + 1, arguments->end, ",");
            arguments->first = value.end;
            if (i == size)
                add_value(printing, value);
        }
        at += size + !!at[size];
    }
}

static void add_printf(Printing *printing, const Token *first, const Token *end) {
    TokenSpan format = expression_at(first, end, ",");
    TokenSpan arguments = {format.end, expression_at(first, end, ";").end};
    for (const Token *at = format.first; at < format.end; at++)
        if (at->kind == TOKEN_STRING)
            add_literal(printing, at, &arguments);
}

static void add_stream(Printing *printing, const Token *at, const Token *end) {
    while (at + 1 < end && token_is(at, "<<")) {
        TokenSpan piece = expression_at(at + 1, end, "<< ;");
        const Token *name = at + 3 < end && token_is(at + 1, "std") ? at + 3 : at + 1;
        if (name->kind == TOKEN_STRING || name->kind == TOKEN_CHARACTER)
            add_literal(printing, name, NULL);
        else if (token_is(name, "endl"))
            end_line(printing);
        else if (!token_is_among(name, MANIPULATORS))
            add_value(printing, piece);
        at = piece.end;
    }
}

static bool prints_fitly(Variation *variation, const Token *at, const Token *end) {
    Printing printing = {.variation = variation};
    if (token_is(at, "cout"))
        add_stream(&printing, at + 1, end);
    else if (end - at > 2 && token_is(at, "printf"))
        add_printf(&printing, at + 2, end);
    else if (end - at > 4 && token_is(at, "fprintf") && token_is(at + 2, "stdout"))
        add_printf(&printing, at + 4, end);
    else
        return true;
    end_line(&printing);
    return !printing.is_unfit;
}

static bool check(Variation *variation, TokenSpan statement, const char *name, Error *error) {
    bool is_timed = origin_of(&variation->origins, statement) == ORIGIN_CLOCK;
    for (const Token *at = statement.first; at < statement.end; at++) {
        if (token_is(at, "random_device") || (is_timed && token_is_among(at, SEEDING)))
            return fail_input(error,
                              "%s:%d: this seed differs when the program is run twice, so no "
                              "result could be checked; use a fixed number, or an argument",
                              name, at->line);
        if (!prints_fitly(variation, at, statement.end))
            return fail_input(error,
                              "%s:%d: this prints a time, which differs when the program is run "
                              "twice; give it a line of its own with a label, such as \"time: "
                              "0.5\", or print it to standard error",
                              name, at->line);
    }
    return true;
}

bool variation_study(Variation *variation, const char *code, const char *name, Error *error) {
    Arena *arena = &variation->origins.arena;
    Lexer lexer = lexer_start(arena, bytes_of(code));
    VEC(Token) tokens = {0};
    for (Token token; lexer_next(&token, &lexer);) {
        if (token.kind == TOKEN_DIRECTIVE)
            tokens.count = 0;
        *VEC_ADD(arena, &tokens) = token;
        bool is_directive = tokens.items[0].kind == TOKEN_DIRECTIVE;
        if (is_directive ? token.kind != TOKEN_DIRECTIVE_END : !token_is_among(&token, "; { }"))
            continue;
        TokenSpan statement = {tokens.items, tokens.items + tokens.count};
        if (!is_directive && !check(variation, statement, name, error))
            return false;
        origins_follow(&variation->origins, statement);
        tokens.count = 0;
    }
    return true;
}

void variation_dispose(Variation *variation) {
    origins_dispose(&variation->origins);
}
