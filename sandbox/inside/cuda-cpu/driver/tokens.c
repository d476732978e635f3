#include "tokens.h"

#include <stdint.h>
#include <string.h>

const PlacedToken *token_at(const Tokens *tokens, size_t index) {
    static const PlacedToken end = {.kind = TOKEN_DIRECTIVE_END, .text = {"", 0}, .file = {"", 0}};
    return index < tokens->list.count ? &tokens->list.items[index] : &end;
}

bool token_at_is(const Tokens *tokens, size_t index, const char *text) {
    Bytes found = token_at(tokens, index)->text;
    return found.data[0] == text[0] && bytes_are(found, text);
}

bool token_is_word(const Tokens *tokens, size_t index) {
    return token_at(tokens, index)->kind == TOKEN_WORD;
}

bool token_among(const Tokens *tokens, size_t index, const char *choices) {
    Bytes text = token_at(tokens, index)->text;
    for (const char *at = choices; text.size && (at = strchr(at, ' ')); at++)
        if (at[1] == text.data[0] && !strncmp(at + 1, text.data, text.size) &&
            strnlen(at + 1, text.size) == text.size && at[1 + text.size] == ' ')
            return true;
    return false;
}

int token_at_nesting(const Tokens *tokens, size_t index) {
    const PlacedToken *token = token_at(tokens, index);
    return token_nesting(&(Token){.kind = token->kind, .text = token->text});
}

const char *token_at_text(const Tokens *tokens, size_t index) {
    Bytes text = token_at(tokens, index)->text;
    return arena_copy(tokens->arena, text.data, text.size);
}

const char *tokens_joined(const Tokens *tokens, size_t first, size_t end) {
    Buf joined = {0};
    for (size_t i = first; i < end; i++) {
        Bytes text = token_at(tokens, i)->text, previous = token_at(tokens, i - 1)->text;
        if (i > first && previous.data + previous.size != text.data)
            buf_add_char(&joined, ' ');
        buf_add(&joined, text);
    }
    return buf_finish(&joined, tokens->arena);
}

size_t tokens_closer(const Tokens *tokens, size_t index) {
    for (size_t depth = 0; index < tokens->list.count; index++) {
        if (token_at_nesting(tokens, index) > 0)
            depth++;
        else if (token_at_nesting(tokens, index) < 0 && --depth == 0)
            return index;
    }
    return tokens->list.count;
}

size_t tokens_opener(const Tokens *tokens, size_t index) {
    bool angled = token_among(tokens, index, " > >>> ");
    for (size_t brackets = 0, angles = 0; index < tokens->list.count; index--) {
        if (token_at_nesting(tokens, index) < 0)
            brackets++;
        else if (token_at_nesting(tokens, index) > 0 && brackets-- == 0)
            break;
        else if (angled && !brackets && token_among(tokens, index, " > >>> "))
            angles += token_at(tokens, index)->text.size;
        else if (angled && !brackets && token_at_is(tokens, index, "<"))
            angles--;
        if (!brackets && !angles)
            return index;
    }
    return SIZE_MAX;
}

void token_replace(Tokens *tokens, size_t index, const char *text) {
    if (index < tokens->list.count)
        tokens->list.items[index].instead = text;
}

// Blanks keep the columns of the compiler's messages right.
void tokens_erase(Tokens *tokens, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        token_replace(tokens, i,
                      arena_format(tokens->arena, "%*s", (int)token_at(tokens, i)->text.size, ""));
}

static void extend(Arena *arena, const char **edit, const char *text) {
    *edit = *edit ? arena_format(arena, "%s%s", *edit, text) : text;
}

void token_prepend(Tokens *tokens, size_t index, const char *text) {
    if (index < tokens->list.count)
        extend(tokens->arena, &tokens->list.items[index].before, text);
}

void token_append(Tokens *tokens, size_t index, const char *text) {
    if (index < tokens->list.count)
        extend(tokens->arena, &tokens->list.items[index].after, text);
}

void tokens_write(Buf *out, const Tokens *tokens) {
    size_t written = 0;
    VEC_EACH (token, &tokens->list) {
        if (!token->before && !token->instead && !token->after)
            continue;
        size_t start = (size_t)(token->text.data - tokens->text.data);
        buf_add(out, bytes_slice(tokens->text, written, start));
        buf_add_text(out, token->before ? token->before : "");
        buf_add(out, token->instead ? bytes_of(token->instead) : token->text);
        buf_add_text(out, token->after ? token->after : "");
        written = start + token->text.size;
    }
    buf_add(out, bytes_slice(tokens->text, written, tokens->text.size));
}
