// Formulas in Markdown, $like this$ or $$like this$$, which are kept from being read as Markdown.
#ifndef PAGES_FORMULAS_H
#define PAGES_FORMULAS_H

#include <cmark-gfm-extension_api.h>
#include <stdbool.h>

// It lives as long as the process. One thread at a time may call this.
cmark_syntax_extension *formulas_extension(void);
// Its literal is the formula as it was written, with the dollars.
bool formula_is_inline(cmark_node *node);

#endif
