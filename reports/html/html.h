// Writes HTML and SVG. Markup comes only from string literals; every value is escaped.
#ifndef HTML_HTML_H
#define HTML_HTML_H

#include "base/buf.h"

// Starts as {0}.
typedef struct {
    Buf markup;
} Html;

void html_dispose(Html *html);

// As printf, with %s, %d, %zu, %lld, %g, %.Ng, %.Nf and %%. What %s gives stays text, between tags
// and inside a quoted attribute: control characters and bytes that are not UTF-8 become \xNN.
//     html_add(&row, "<td title=\"%s\">%s</td>", id, name);
// That does not make a URL safe: put only names from html_file_stem into an href.
void html_add(Html *html, const char *markup, ...) PRINTF_LIKE(2, 3);
// The same for bytes. After `limit` of them it ends in "...".
void html_text(Html *html, Bytes text, size_t limit);
void html_append(Html *html, const Html *more);

// A file name without its extension, which also serves in a URL and as an element's id. Ids that
// differ get names that differ, even where case is ignored. A plain lower-case id is its own name.
const char *html_file_stem(Arena *arena, const char *id);

#endif
