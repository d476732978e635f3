// Typed values from nodes.
#include "base/units.h"
#include "course/diagnose.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

static const char *subject(const Node *node) {
    return node->name ? node->name : "this";
}

// `{ranks}` without quotes is a mapping of one key to nothing.
static bool is_bare_placeholder(const Node *node) {
    return node->kind == NODE_MAPPING && node->items.count == 1 &&
           node->items.items[0]->kind == NODE_EMPTY;
}

static void report_mismatch(Error *error, const Node *node, const char *wanted) {
    Bytes after = bytes_trim(document_rest_of_line(node->document, node->end));
    SCOPED(buf_dispose) Buf found = {0};
    if (node->kind == NODE_SCALAR)
        buf_format(&found, "not \"%.200s\"", node->text);
    else if (node->kind == NODE_EMPTY)
        buf_format(&found, "but is empty%s",
                   bytes_start_with(after, "#") ? "; text that starts with # needs quotes" : "");
    else if (is_bare_placeholder(node))
        buf_format(&found, "not a mapping; a placeholder needs quotes, as in \"{%s}\"",
                   node->items.items[0]->name);
    else
        buf_format(&found, "not a %s", node->kind == NODE_LIST ? "list" : "mapping");
    document_error(error, node->document, node->start, "%s must be %s, %s", subject(node), wanted,
                   buf_text(&found));
}

#define fail_mismatch(...) (report_mismatch(__VA_ARGS__), false)

bool node_check_mapping(const Node *node, Error *error) {
    return !node || node->kind == NODE_MAPPING || node->kind == NODE_EMPTY ||
           fail_mismatch(error, node, "a mapping (`key: value`)");
}

bool node_check_keys(const Node *node, const char *const *allowed, Error *error) {
    if (!node)
        return true;
    if (!node_check_mapping(node, error))
        return false;
    VEC_EACH (value, &node->items) {
        const Node *key = (*value)->key;
        if (names_contain(allowed, key->text))
            continue;
        if (is_bare_placeholder(node) && !strchr(key->text, ':') &&
            node->start.line == key->start.line && node->start.column + 1 == key->start.column)
            return fail_at(error, node, "a placeholder needs quotes, as in \"{%s}\"", key->text);
        return fail_unknown(error, key, "key", key->text, allowed);
    }
    return true;
}

bool node_require(const Node **out, const Node *mapping, const char *key, Error *error) {
    *out = node_get(mapping, key);
    return *out || fail_at(error, mapping, "the key \"%s\" is missing", key);
}

Nodes node_items(Arena *arena, const Node *node) {
    Nodes items = {0};
    if (node && node->kind == NODE_LIST)
        VEC_EACH (item, &node->items)
            *VEC_ADD(arena, &items) = *item;
    else if (node && node->kind != NODE_EMPTY)
        *VEC_ADD(arena, &items) = node;
    return items;
}

bool node_string(const char **out, const Node *node, Error *error) {
    if (!node)
        return true;
    if (node->kind != NODE_SCALAR)
        return fail_mismatch(error, node, "text");
    *out = node->text;
    return true;
}

bool node_strings(Strings *out, Arena *arena, const Node *node, Error *error) {
    Nodes items = node_items(arena, node);
    VEC_EACH (item, &items)
        if (!node_string(VEC_ADD(arena, out), *item, error))
            return false;
    return true;
}

bool node_words(Strings *out, Arena *arena, const Node *node, Error *error) {
    if (!node || node->kind != NODE_SCALAR)
        return node_strings(out, arena, node, error);
    strings_split(arena, out, node->text, " \t\n");
    return true;
}

bool node_bool(bool *out, const Node *node, Error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    if (!node)
        return true;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(node->text, words[i]) == 0) {
            *out = i % 2;
            return true;
        }
    }
    return fail_mismatch(error, node, "true or false");
}

// Programs write 2.0 for 2, and people 1e6.
static bool parse_whole_number(int64_t *out, const char *text) {
    double number;
    if (parse_integer(out, text))
        return true;
    if (!parse_number(&number, text) || fabs(number) > 1e15 || number != floor(number))
        return false;
    *out = (int64_t)number;
    return true;
}

bool node_integer(int64_t *out, const Node *node, int64_t least, int64_t most, Error *error) {
    if (!node || (parse_whole_number(out, node->text) && *out >= least && *out <= most))
        return true;
    SCOPED(string_dispose)
    char *wanted = most == INT64_MAX
                       ? xformat("a whole number from %" PRId64 " up", least)
                       : xformat("a whole number from %" PRId64 " to %" PRId64, least, most);
    return fail_mismatch(error, node, wanted);
}

bool node_int(int *out, const Node *node, int least, int most, Error *error) {
    int64_t value = 0;
    if (!node_integer(&value, node, least, most, error))
        return false;
    if (node)
        *out = (int)value;
    return true;
}

bool node_number(double *out, const Node *node, double least, double most, Error *error) {
    if (!node || (parse_number(out, node->text) && *out >= least && *out <= most))
        return true;
    SCOPED(string_dispose)
    char *wanted = xformat("a number from %.10g to %.10g%s", least, most,
                           strchr(node->text, ',') ? " (with a decimal point)" : "");
    return fail_mismatch(error, node, wanted);
}

bool node_duration(double *seconds, const Node *node, Error *error) {
    return !node || (parse_duration(seconds, node->text) && *seconds > 0) ||
           fail_mismatch(error, node, "a time above zero, such as 10s, 1.5min or 500ms");
}

bool node_size(size_t *bytes, const Node *node, Error *error) {
    return !node || (parse_size(bytes, node->text) && *bytes > 0) ||
           fail_mismatch(error, node, "a size with its unit, such as 512MiB or 1GiB");
}

bool node_choice(int *out, const Node *node, const char *const *choices, Error *error) {
    const char *text = NULL;
    if (!node_string(&text, node, error))
        return false;
    if (!text)
        return true;
    for (int i = 0; choices[i]; i++) {
        if (string_equal(choices[i], text)) {
            *out = i;
            return true;
        }
    }
    SCOPED(string_dispose) char *what = xformat("%s value", subject(node));
    return fail_unknown(error, node, what, text, choices);
}
