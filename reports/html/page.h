// A whole page in one file: it holds the shared style sheet, and its policy lets it load nothing.
//
// The policy also refuses `style` attributes and every script but the shared one. The head of
// assets/style.css lists the classes; that of assets/tables.js, the attributes that it acts on.
#ifndef HTML_PAGE_H
#define HTML_PAGE_H

#include "base/error.h"
#include "html/html.h"

typedef struct {
    const char *text;
    const char *hash; // as the policy names it
} Asset;

typedef struct {
    Asset style, script;
} Theme;

// Reads share/pargrade/html, once for any number of pages.
bool theme_load(Theme *out, Arena *arena, Error *error);

typedef struct {
    const char *title;
    const Html *body;
    bool has_script; // to sort and filter its tables
} Page;

void page_render(Buf *out, const Theme *theme, const Page *page);

// Appends the bytes in base 64.
void page_encode(Buf *out, Bytes bytes);

#endif
