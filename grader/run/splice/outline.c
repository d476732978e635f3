#include "splice/outline.h"

#include "splice/reader.h"

typedef struct {
    Arena *arena;
    Reader reader;
    Outline outline;
    VEC(int) open_lines; // of conditionals
    bool after_ifndef;
} Scan;

static void note_first(int *noted, int line) {
    if (!*noted)
        *noted = line;
}

static void note_spill(Outline *outline, int line, const char *why) {
    if (outline->spill)
        return;
    outline->spill = why;
    outline->spill_line = line;
}

static void add_include(Arena *arena, Includes *list, Bytes name, bool angled, bool only_possible) {
    *VEC_ADD(arena, list) =
        (Include){arena_copy(arena, name.data, name.size), angled, only_possible};
}

static void note_includes(Scan *scan, const Token *directive) {
    bool includes = token_is_among(directive, "include include_next import embed");
    if (!includes && !token_is_among(directive, "if elif"))
        return;
    if (includes && reader_word(&scan->reader, 1)->kind != TOKEN_HEADER)
        scan->outline.computes_include = true;
    VEC_EACH (word, &scan->reader.words)
        if (word->kind == TOKEN_HEADER)
            add_include(scan->arena, &scan->outline.includes, token_inside(word),
                        word->text.data[0] == '<', !includes);
}

static void note_macro_value(Scan *scan, const Token *directive) {
    const Token *value = reader_word(&scan->reader, 2);
    Bytes angled = bytes_slice(scan->reader.lexer.text, value->end, directive->end - 1);
    if (value->kind == TOKEN_STRING)
        add_include(scan->arena, &scan->outline.macro_values, token_inside(value), false, true);
    else if (token_is(value, "<"))
        add_include(scan->arena, &scan->outline.macro_values, angled, true, true);
}

static void note_macro(Scan *scan, const Token *directive) {
    const Token *first = reader_word(&scan->reader, 1);
    bool pops = token_is(directive, "pragma") && token_is(first, "pop_macro");
    if (!pops && !token_is_among(directive, "define undef"))
        return;
    Bytes name = pops ? token_inside(reader_word(&scan->reader, 3)) : first->text;
    *VEC_ADD(scan->arena, &scan->outline.macros) = (MacroLine){
        .name = arena_copy(scan->arena, name.data, name.size),
        .line = directive->line,
        .start = directive->start,
        .end = directive->end,
        .removes = !token_is(directive, "define"),
        .is_default = scan->after_ifndef,
    };
    note_macro_value(scan, directive);
}

static void note_conditional(Scan *scan, const Token *directive) {
    int nesting = directive_nesting(directive);
    if (nesting > 0)
        *VEC_ADD(scan->arena, &scan->open_lines) = directive->line;
    else if (!scan->open_lines.count && (nesting < 0 || directive_is_alternative(directive)))
        note_spill(&scan->outline, directive->line,
                   arena_format(scan->arena, "this #%s has no #if before it",
                                token_text(scan->arena, directive)));
    else if (nesting < 0)
        scan->open_lines.count--;
}

static void note_directive(Scan *scan, const Token *directive) {
    if (++scan->outline.directives > DIRECTIVE_LIMIT)
        return;
    note_conditional(scan, directive);
    if (scan->reader.dead)
        return;
    if (token_is(directive, "line") || reader_word(&scan->reader, 0)->kind == TOKEN_NUMBER)
        note_first(&scan->outline.line_directive, directive->line);
    if (token_is(directive, "pragma") && token_is(reader_word(&scan->reader, 2), "system_header"))
        note_first(&scan->outline.system_header_pragma, directive->line);
    note_includes(scan, directive);
    note_macro(scan, directive);
    scan->after_ifndef =
        token_is(directive, "ifndef") ||
        (token_is(directive, "if") && token_is(reader_word(&scan->reader, 1), "!"));
}

Outline outline_of(Arena *arena, Bytes text) {
    Scan scan = {.arena = arena, .reader = reader_start(arena, text)};
    for (Token token; reader_next(&token, &scan.reader);) {
        if (token.kind == TOKEN_DIRECTIVE)
            note_directive(&scan, &token);
        else if (token_is(&token, "\"GCC system_header\"") && !scan.reader.dead)
            note_first(&scan.outline.system_header_pragma, token.line);
    }
    const Lexer *lexer = &scan.reader.lexer;
    if (lexer->unclosed)
        note_spill(&scan.outline, lexer->unclosed_line,
                   arena_format(arena, "the %s that starts here is never closed", lexer->unclosed));
    if (scan.open_lines.count)
        note_spill(&scan.outline, scan.open_lines.items[scan.open_lines.count - 1],
                   "this #if has no #endif");
    return scan.outline;
}

bool outline_defines(const Outline *outline, const char *name) {
    VEC_EACH (macro, &outline->macros)
        if (!macro->removes && string_equal(macro->name, name))
            return true;
    return false;
}
