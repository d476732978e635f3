#include "pages/formulas.h"

#include "base/buf.h"

#include <ctype.h>

static cmark_syntax_extension *extension;

// "$5 and $6" is no formula: a single dollar has no space on its inner side, and no digit follows
// the closing one. Returns the place after the formula, or 0.
static int end_of_formula(cmark_inline_parser *text, int start) {
    int dollars = 1 + (cmark_inline_parser_peek_at(text, start + 1) == '$'), at = start + dollars;
    unsigned char first = cmark_inline_parser_peek_at(text, at), last = ' ';
    for (unsigned char byte; (byte = cmark_inline_parser_peek_at(text, at)) != '$'; at++) {
        if (!byte || (byte == '`' && first != '`'))
            return 0;
        at += byte == '\\' && cmark_inline_parser_peek_at(text, at + 1);
        last = byte;
    }
    unsigned char next = cmark_inline_parser_peek_at(text, at + 1);
    bool is_closed =
        dollars == 2 ? next == '$' : !isspace(first) && !isspace(last) && !isdigit(next);
    return is_closed ? at + dollars : 0;
}

static cmark_node *match(cmark_syntax_extension *self, cmark_parser *parser, cmark_node *parent,
                         unsigned char character, cmark_inline_parser *text) {
    (void)parser, (void)parent;
    SCOPED(buf_dispose) Buf written = {0};
    int start = cmark_inline_parser_get_offset(text);
    int end = character == '$' ? end_of_formula(text, start) : 0;
    if (!end)
        return NULL;
    for (int at = start; at < end; at++)
        buf_add_char(&written, (char)cmark_inline_parser_peek_at(text, at));
    cmark_inline_parser_set_offset(text, end);
    cmark_node *node = cmark_node_new(CMARK_NODE_CODE);
    cmark_node_set_literal(node, buf_text(&written));
    cmark_node_set_user_data(node, self);
    return node;
}

cmark_syntax_extension *formulas_extension(void) {
    if (extension)
        return extension;
    extension = cmark_syntax_extension_new("formulas");
    cmark_syntax_extension_set_match_inline_func(extension, match);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the library wants characters as pointers
    cmark_llist *special = cmark_llist_append(cmark_get_default_mem_allocator(), NULL, (void *)'$');
    cmark_syntax_extension_set_special_inline_chars(extension, special);
    return extension;
}

bool formula_is_inline(cmark_node *node) {
    return cmark_node_get_user_data(node) != NULL;
}
