// Messages that differ only in their numbers, as those of several ranks do, shown as one.
#ifndef PAGES_ALIKE_TEXTS_H
#define PAGES_ALIKE_TEXTS_H

#include "base/vec.h"
#include "html/html.h"

typedef struct {
    const char *key;
    Strings texts;
} AlikeText;

typedef VEC(AlikeText) AlikeTexts;

void alike_texts_add(AlikeTexts *all, Arena *arena, const char *text);
// All but the first, folded. Each has at most `limit` bytes.
void add_the_others(Html *html, const AlikeText *alike, size_t limit);

#endif
