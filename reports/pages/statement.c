#include "pages/statement.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "html/page.h"
#include "pages/formulas.h"

#include <cmark-gfm-core-extensions.h>
#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Every student's page holds a copy.
#define LARGEST_STATEMENT MIB
#define ALL_PICTURES MIB

enum { LEVELS_ABOVE = 2, LOWEST_LEVEL = 6 };

typedef struct {
    Arena arena;
    Html *html;
    const char *folder;
    size_t room;   // for pictures
    size_t column; // of the next cell
} Renderer;

static bool is_remote(const char *url) {
    return !strncasecmp(url, "https://", strlen("https://")) ||
           !strncasecmp(url, "http://", strlen("http://")) || string_starts_with(url, "mailto:");
}

static const char *picture_type(const char *path) {
    static const char *const types[][2] = {{".png", "png"}, {".jpg", "jpeg"},  {".jpeg", "jpeg"},
                                           {".gif", "gif"}, {".webp", "webp"}, {".svg", "svg+xml"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (!strcasecmp(path_extension(path), types[i][0]))
            return types[i][1];
    return NULL;
}

static const char *without_percent_codes(Arena *arena, const char *url) {
    Buf name = {0};
    for (; *url; url++) {
        bool coded =
            *url == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2]);
        buf_add_char(&name, (char)(coded ? strtol((char[]){url[1], url[2], 0}, NULL, 16) : *url));
        url += coded ? 2 : 0;
    }
    return buf_finish(&name, arena);
}

// Only from the public folder, wherever links lead.
static const char *embedded(Renderer *renderer, const char *url) {
    SCOPED(buf_dispose) Buf content = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Arena *arena = &renderer->arena;
    const char *path =
        path_resolve(arena, path_join(arena, renderer->folder, without_percent_codes(arena, url)));
    if (!path || !path_is_under(path, renderer->folder) || !picture_type(path) ||
        !fs_read(&content, path, renderer->room, &ignored))
        return NULL;
    renderer->room -= content.size;
    Buf data = {0};
    buf_format(&data, "data:image/%s;base64,", picture_type(path));
    page_encode(&data, buf_bytes(&content));
    return buf_finish(&data, arena);
}

static void add_picture(Renderer *renderer, cmark_node *node) {
    SCOPED(buf_dispose) Buf words = {0};
    for (cmark_node *part = cmark_node_first_child(node); part; part = cmark_node_next(part))
        buf_add_text(&words, cmark_node_get_literal(part) ? cmark_node_get_literal(part) : " ");
    const char *url = cmark_node_get_url(node), *data = embedded(renderer, url);
    const char *name = words.size ? buf_text(&words) : path_name(url);
    if (data)
        html_add(renderer->html, "<img src=\"%s\" alt=\"%s\">", data, name);
    else if (is_remote(url) && cmark_node_get_type(cmark_node_parent(node)) != CMARK_NODE_LINK)
        html_add(renderer->html, "<a href=\"%s\">[picture: %s]</a>", url, name);
    else
        html_add(renderer->html, "<span class=\"muted\">[picture: %s]</span>", name);
}

// Comments may be staff's notes, and are left out.
static const char *without_comments(Arena *arena, const char *raw) {
    Buf kept = {0};
    for (const char *start; (start = strstr(raw, "<!--"));) {
        const char *end = strstr(start, "-->");
        buf_add(&kept, (Bytes){raw, (size_t)(start - raw)});
        raw = end ? end + strlen("-->") : "";
    }
    buf_add_text(&kept, raw);
    return buf_finish(&kept, arena);
}

static void add_raw(Renderer *renderer, const char *raw, bool is_block) {
    static const char *const harmless[] = {"br",  "br/",  "br /", "sub", "/sub",
                                           "sup", "/sup", "kbd",  "/kbd"};
    raw = without_comments(&renderer->arena, raw);
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (string_equal(raw, arena_format(&renderer->arena, "<%s>", harmless[i]))) {
            html_add(renderer->html, "<%s>", harmless[i]);
            return;
        }
    }
    if (!is_block)
        html_add(renderer->html, "%s", raw);
    else if (bytes_trim(bytes_of(raw)).size)
        html_add(renderer->html, "<pre>%s</pre>", raw);
}

static bool add_leaf(Renderer *renderer, cmark_node *node) {
    Html *html = renderer->html;
    const char *text = cmark_node_get_literal(node);
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_TEXT)
        html_add(html, "%s", text);
    else if (formula_is_inline(node))
        html_add(html, "<span class=\"formula\">%s</span>", text);
    else if (type == CMARK_NODE_CODE_BLOCK && string_equal(cmark_node_get_fence_info(node), "math"))
        html_add(html, "<p><span class=\"formula\">$$%s$$</span></p>", text);
    else if (type == CMARK_NODE_CODE)
        html_add(html, "<code>%s</code>", text);
    else if (type == CMARK_NODE_CODE_BLOCK)
        html_add(html, "<pre>\n%s</pre>", text);
    else if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
        add_raw(renderer, text, type == CMARK_NODE_HTML_BLOCK);
    else if (type == CMARK_NODE_SOFTBREAK)
        html_add(html, "\n");
    else if (type == CMARK_NODE_LINEBREAK || type == CMARK_NODE_THEMATIC_BREAK)
        html_add(html, "<%s>", type == CMARK_NODE_LINEBREAK ? "br" : "hr");
    else
        return false;
    return true;
}

static bool is_kind(cmark_node *node, const char *kind) {
    return node && string_equal(cmark_node_get_type_string(node), kind);
}

// NULL for a node that leaves only its content.
static const char *tag_of(Renderer *renderer, cmark_node *node) {
    static const char *const tags[][2] = {{"block_quote", "blockquote"},
                                          {"item", "li"},
                                          {"tasklist", "li"},
                                          {"emph", "em"},
                                          {"strong", "strong"},
                                          {"table", "table"},
                                          {"table_header", "tr"},
                                          {"table_row", "tr"},
                                          {"strikethrough", "del"}};
    cmark_node *parent = cmark_node_parent(node);
    int level = cmark_node_get_heading_level(node) + LEVELS_ABOVE;
    if (is_kind(node, "heading"))
        return arena_format(&renderer->arena, "h%d", level < LOWEST_LEVEL ? level : LOWEST_LEVEL);
    if (is_kind(node, "paragraph"))
        return cmark_node_get_list_tight(cmark_node_parent(parent)) ? NULL : "p";
    if (is_kind(node, "list"))
        return cmark_node_get_list_type(node) == CMARK_ORDERED_LIST ? "ol" : "ul";
    if (is_kind(node, "link"))
        return is_remote(cmark_node_get_url(node)) ? "a" : NULL;
    if (is_kind(node, "table_cell"))
        return is_kind(parent, "table_header") ? "th" : "td";
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (is_kind(node, tags[i][0]))
            return tags[i][1];
    return NULL;
}

static bool is_right_aligned(Renderer *renderer, cmark_node *cell) {
    cmark_node *table = cmark_node_parent(cmark_node_parent(cell));
    renderer->column = cmark_node_previous(cell) ? renderer->column + 1 : 0;
    return renderer->column < cmark_gfm_extensions_get_table_columns(table) &&
           cmark_gfm_extensions_get_table_alignments(table)[renderer->column] == 'r';
}

static void open_tag(Renderer *renderer, cmark_node *node, const char *tag) {
    Html *html = renderer->html;
    html_add(html, "<%s", tag);
    if (string_equal(tag, "a"))
        html_add(html, " href=\"%s\"", cmark_node_get_url(node));
    if (string_equal(tag, "table"))
        html_add(html, " tabindex=\"0\"");
    if (string_equal(tag, "ol"))
        html_add(html, " start=\"%d\"", cmark_node_get_list_start(node));
    if (is_kind(node, "table_cell") && is_right_aligned(renderer, node))
        html_add(html, " class=\"num\"");
    html_add(html, ">");
    if (is_kind(node, "tasklist"))
        html_add(html, "%s ", cmark_gfm_extensions_get_tasklist_item_checked(node) ? "☑" : "☐");
}

static void render(Renderer *renderer, cmark_node *document) {
    cmark_iter *walk = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        const char *tag = tag_of(renderer, node);
        if (is_kind(node, "image")) {
            add_picture(renderer, node);
            cmark_iter_reset(walk, node, CMARK_EVENT_EXIT);
        } else if (add_leaf(renderer, node) || !tag) {
            continue;
        } else if (event == CMARK_EVENT_ENTER) {
            open_tag(renderer, node, tag);
        } else {
            html_add(renderer->html, "</%s>", tag);
        }
    }
    cmark_iter_free(walk);
}

// The library keeps its extensions' special characters in one table for all parsers.
static cmark_node *parse(Bytes markdown) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static const char *const extensions[] = {"table", "strikethrough", "autolink", "tasklist"};
    pthread_mutex_lock(&mutex);
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(extensions[i]));
    cmark_parser_attach_syntax_extension(parser, formulas_extension());
    cmark_parser_feed(parser, markdown.data, markdown.size);
    cmark_node *document = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    pthread_mutex_unlock(&mutex);
    return document;
}

static void renderer_dispose(Renderer *renderer) {
    arena_dispose(&renderer->arena);
}

bool statement_read(Html *out, const char *folder, Error *error) {
    SCOPED(renderer_dispose) Renderer renderer = {.html = out, .room = ALL_PICTURES};
    SCOPED(buf_dispose) Buf saved = {0};
    SCOPED(buf_dispose) Buf text = {0};
    const char *path = path_join(&renderer.arena, folder, "README.md");
    renderer.folder = path_resolve(&renderer.arena, folder);
    if (!renderer.folder || !fs_exists(path))
        return true;
    if (!fs_read(&saved, path, LARGEST_STATEMENT, error))
        return false;
    text_decode(&text, buf_bytes(&saved), CODE_PAGE_WINDOWS);
    cmark_node *document = parse((Bytes){buf_text(&text), text.size});
    render(&renderer, document);
    cmark_node_free(document);
    return true;
}
