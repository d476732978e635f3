#include "splice/reader.h"

enum { DIRECTIVE_WORD_LIMIT = 4096 };

Reader reader_start(Arena *arena, Bytes text) {
    return (Reader){.lexer = lexer_start(arena, text)};
}

const Token *reader_word(const Reader *reader, size_t index) {
    static const Token none = {.kind = TOKEN_DIRECTIVE_END, .text = {"", 0}};
    return index < reader->words.count ? &reader->words.items[index] : &none;
}

bool reader_in_first_branch(const Reader *reader) {
    return !reader->dead && !reader->alternative;
}

int directive_nesting(const Token *token) {
    if (token->kind != TOKEN_DIRECTIVE)
        return 0;
    return token_is_among(token, "if ifdef ifndef") - token_is(token, "endif");
}

bool directive_is_alternative(const Token *token) {
    return token->kind == TOKEN_DIRECTIVE && token_is_among(token, "else elif elifdef elifndef");
}

static void follow_conditional(Reader *reader, const Token *directive) {
    bool ends_dead = reader->dead && reader->dead_depth == reader->depth;
    int nesting = directive_nesting(directive);
    if (nesting > 0) {
        reader->depth++;
        if (!reader->dead && reader->words.count == 2 && token_is(reader_word(reader, 1), "0")) {
            reader->dead = true;
            reader->dead_depth = reader->depth;
        }
    } else if (nesting < 0) {
        reader->dead &= !ends_dead;
        reader->alternative &= reader->alternative_depth != reader->depth;
        reader->depth--;
    } else if (directive_is_alternative(directive) && ends_dead) {
        reader->dead = false;
    } else if (directive_is_alternative(directive) && !reader->alternative) {
        reader->alternative = true;
        reader->alternative_depth = reader->depth;
    }
}

bool reader_next(Token *out, Reader *reader) {
    if (!lexer_next(out, &reader->lexer))
        return false;
    if (out->kind != TOKEN_DIRECTIVE)
        return true;
    reader->words.count = 0;
    for (Token word; lexer_next(&word, &reader->lexer) && word.kind != TOKEN_DIRECTIVE_END;) {
        if (reader->words.count < DIRECTIVE_WORD_LIMIT || word.kind == TOKEN_HEADER)
            *VEC_ADD(reader->lexer.arena, &reader->words) = word;
        out->end = word.end;
    }
    out->text = reader_word(reader, 0)->text;
    follow_conditional(reader, out);
    return true;
}
