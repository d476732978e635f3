// Fills {ranks} and its kin into file names, arguments and patterns.
#include "base/units.h"
#include "course/diagnose.h"
#include "course/loader.h"

#include <ctype.h>

enum { MAX_SPELLED_OUT = 64 * MIB, BYTES_FOR_A_STRING = 64 };

static size_t identifier_length(const char *text) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
           (length && isdigit((unsigned char)text[length])))
        length++;
    return length;
}

bool is_identifier(const char *text) {
    return text[0] && !text[identifier_length(text)];
}

bool is_built_in_placeholder(const char *name) {
    static const char *const names[] = {"ranks", "threads", "gpus", "rank", "seed", NULL};
    return names_contain(names, name);
}

bool charge(Loader *loader, const Node *node, size_t bytes, Error *error) {
    loader->spelled_out += bytes;
    return loader->spelled_out <= MAX_SPELLED_OUT ||
           fail_at(error, node,
                   "spelled out for every run, the tests take over %d MiB; use fewer "
                   "combinations",
                   (int)(MAX_SPELLED_OUT / MIB));
}

typedef struct {
    Strings names, values;
} Bindings;

static void bind(Bindings *bindings, Arena *arena, const char *name, const char *value) {
    *VEC_ADD(arena, &bindings->names) = name;
    *VEC_ADD(arena, &bindings->values) = value;
}

static Bindings bindings_of(Arena *arena, const Scope *scope, FillMode mode) {
    Bindings bindings = {0};
    bind(&bindings, arena, "ranks", arena_format(arena, "%d", scope->run->ranks));
    bind(&bindings, arena, "threads", arena_format(arena, "%d", scope->run->threads));
    bind(&bindings, arena, "gpus", arena_format(arena, "%d", scope->run->gpus));
    if (scope->rank != ALL_RANKS)
        bind(&bindings, arena, "rank", arena_format(arena, "%d", scope->rank));
    if (mode == FILL_ARGUMENT)
        bind(&bindings, arena, "seed", "{seed}");
    VEC_EACH (param, &scope->run->params)
        bind(&bindings, arena, param->name, param->value);
    return bindings;
}

static const char *value_of(const Bindings *bindings, const char *name) {
    for (size_t i = 0; i < bindings->names.count; i++)
        if (string_equal(bindings->names.items[i], name))
            return bindings->values.items[i];
    return NULL;
}

// The name in "{name}" at the start of `text`, or NULL.
static const char *placeholder_at(Arena *arena, const char *text) {
    size_t length = text[0] == '{' ? identifier_length(text + 1) : 0;
    return length && text[length + 1] == '}' ? arena_copy(arena, text + 1, length) : NULL;
}

// The length of an escape, with the brace that belongs to it in \p{L} and the like.
static size_t escape_length(const char *text) {
    if (text[0] != '\\' || !text[1])
        return 0;
    return strchr("pPxogkN", text[1]) && text[2] == '{' ? 3 : 2;
}

static void add_value(Buf *out, const char *value, FillMode mode) {
    for (; *value; value++) {
        if (mode == FILL_PATTERN && strchr("\\^$.[]|()?*+{}", *value))
            buf_add_char(out, '\\');
        buf_add_char(out, *value);
    }
}

// Copies what is no placeholder, and gives the number of bytes that it took.
static size_t add_literal(Buf *out, const char *text, FillMode mode) {
    size_t escape = mode == FILL_PATTERN ? escape_length(text) : 0;
    buf_add(out, (Bytes){text, escape ? escape : 1});
    if (escape)
        return escape;
    bool doubled = mode != FILL_PATTERN && strchr("{}", text[0]) && text[1] == text[0];
    return doubled ? 2 : 1;
}

static void report_unknown(Error *error, const Node *node, const char *name,
                           const Bindings *bindings) {
    SCOPED(buf_dispose) Buf advice = {0};
    if (string_equal(name, "rank"))
        buf_add_text(&advice,
                     "; it needs `rank: each` in an expectation, or did you mean {ranks}?");
    else if (string_equal(name, "seed"))
        buf_add_text(&advice, "; it is filled in only in arguments");
    else
        add_suggestion(&advice, name, bindings->names.items);
    document_error(error, node->document, node->start, "unknown placeholder {%s}%s", name,
                   buf_text(&advice));
}

static bool fill_text(const char **out, const Scope *scope, const Node *node, const char *text,
                      FillMode mode, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    SCOPED(buf_dispose) Buf filled = {0};
    Bindings bindings = strchr(text, '{') ? bindings_of(&scratch, scope, mode) : (Bindings){0};
    while (*text && filled.size <= MAX_SPELLED_OUT) {
        const char *name = placeholder_at(&scratch, text);
        const char *value = name ? value_of(&bindings, name) : NULL;
        if (value) {
            add_value(&filled, value, mode);
            text += strlen(name) + strlen("{}");
        } else if (name && mode != FILL_PATTERN) {
            report_unknown(error, node, name, &bindings);
            return false;
        } else {
            text += add_literal(&filled, text, mode);
        }
    }
    if (!charge(scope->loader, node, filled.size + BYTES_FOR_A_STRING, error))
        return false;
    *out = buf_finish(&filled, scope->loader->arena);
    return true;
}

bool fill(const char **out, const Scope *scope, const Node *node, FillMode mode, Error *error) {
    const char *text = "";
    return node_string(&text, node, error) && fill_text(out, scope, node, text, mode, error);
}

bool fill_arguments(Strings *out, const Scope *scope, const Node *node, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Strings words = {0};
    if (!node)
        return true;
    if (!node_words(&words, &scratch, node, error))
        return false;
    if (words.count > 1 && node->kind == NODE_SCALAR && strpbrk(node->text, "\"'<>|"))
        return fail_at(error, node,
                       "no shell reads this, so quotes, < > and | would be passed on; "
                       "write a list, as in [-m, \"two words\"]");
    for (size_t i = 0; i < words.count; i++) {
        const Node *place = node->kind == NODE_LIST ? node->items.items[i] : node;
        if (!fill_text(VEC_ADD(scope->loader->arena, out), scope, place, words.items[i],
                       FILL_ARGUMENT, error))
            return false;
    }
    return true;
}

bool fill_file(TaskFile *out, const Scope *scope, const Node *node, Error *error) {
    const char *name;
    return fill(&name, scope, node, FILL_NAME, error) &&
           folder_find_file(out, &scope->loader->testcases, name, node, error);
}
