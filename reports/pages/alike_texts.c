#include "pages/alike_texts.h"

#include <ctype.h>

// A number after a colon is a line's, which tells two messages apart.
static const char *key_of(Arena *arena, const char *text) {
    Buf key = {0};
    bool in_place = false;
    for (const char *at = text; *at; at++) {
        bool is_digit = isdigit((unsigned char)*at);
        in_place = *at == ':' || (in_place && is_digit);
        if (!is_digit || in_place)
            buf_add_char(&key, *at);
    }
    return buf_finish(&key, arena);
}

void alike_texts_add(AlikeTexts *all, Arena *arena, const char *text) {
    const char *key = key_of(arena, text);
    AlikeText *same = NULL;
    VEC_EACH (alike, all)
        same = string_equal(alike->key, key) ? alike : same;
    if (!same)
        (same = VEC_ADD(arena, all))->key = key;
    *VEC_ADD(arena, &same->texts) = text;
}

void add_the_others(Html *html, const AlikeText *alike, size_t limit) {
    if (alike->texts.count < 2)
        return;
    html_add(html, "<details class=\"alike-ones\"><summary>%zu more like it</summary>",
             alike->texts.count - 1);
    for (size_t i = 1; i < alike->texts.count; i++) {
        html_text(html, bytes_of(alike->texts.items[i]), limit);
        html_add(html, "<br>");
    }
    html_add(html, "</details>");
}
