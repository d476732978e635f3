// Places in source files, as messages name them: "answer.c:12" or "answer.c:12:5".
#ifndef PAGES_PLACE_H
#define PAGES_PLACE_H

#include "splice/own_text.h"

typedef struct {
    const Excerpt *source;
    int line;          // counted from the start of the excerpt
    size_t start, end; // of its name and numbers in the text
} Place;

// The first that lies in one of the sources.
bool place_find(Place *out, Arena *arena, const char *text, const Excerpts *sources);
// "answer.c:12"
const char *place_name(Arena *arena, const Place *place);
// The start of its line, without the indent; NULL if the source has no such line.
const char *place_quote(Arena *arena, const Place *place);
// The id of its row in a page.
const char *place_anchor(Arena *arena, const Excerpts *sources, const Place *place);
int place_line_count(const Excerpt *source);
// The function that it lies in, as far as the layout of the text tells; "" if none.
const char *place_function(Arena *arena, const Place *place);

#endif
