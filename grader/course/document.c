// Builds the tree from libyaml's events. libyaml itself lets duplicate keys pass and bounds
// neither depth nor aliases.
#include "course/document.h"

#include "base/fs.h"
#include "base/units.h"
#include "course/diagnose.h"
#include "course/tidy.h"

enum { MAX_FILE_SIZE = 4 * MIB, MAX_DEPTH = 32, MAX_NODES = 200000 };
enum { MAX_KEYS = 1000, MAX_ITEMS = 5000, MAX_ANCHORS = 1000, MAX_EXPANDED_TEXT = 16 * MIB };

// What a subtree amounts to with its aliases spelled out.
typedef struct {
    size_t nodes, text;
} Weight;

typedef struct {
    const char *name;
    const Node *node;
    Weight weight;
} Anchor;

typedef struct {
    Arena *arena;
    const Document *document;
    yaml_parser_t parser;
    yaml_event_t event;
    VEC(Anchor) anchors;
    Weight weight;
    Error *error;
} Reader;

static void reader_dispose(Reader *reader) {
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
}

static bool advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    diagnose_syntax(reader->error, reader->document, &reader->parser);
    return false;
}

static Node *node_at_event(Reader *reader, const char *name) {
    Node *node = arena_alloc(reader->arena, sizeof *node);
    *node = (Node){.text = "",
                   .name = name,
                   .document = reader->document,
                   .start = position_of_mark(reader->event.start_mark),
                   .end = position_of_mark(reader->event.end_mark)};
    return node;
}

static bool add_weight(Reader *reader, const Node *node, Weight weight) {
    reader->weight.nodes += weight.nodes;
    reader->weight.text += weight.text;
    return (reader->weight.nodes <= MAX_NODES && reader->weight.text <= MAX_EXPANDED_TEXT) ||
           fail_at(reader->error, node,
                   "with its aliases spelled out, the file has over %d values or %d MiB of text",
                   MAX_NODES, (int)(MAX_EXPANDED_TEXT / MIB));
}

static bool read_node(Node *node, Reader *reader, int depth);

static bool read_alias(Node *node, Reader *reader) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (size_t i = reader->anchors.count; i--;) {
        const Anchor *anchor = &reader->anchors.items[i];
        if (!string_equal(anchor->name, name))
            continue;
        node->kind = anchor->node->kind;
        node->text = anchor->node->text;
        node->items = anchor->node->items;
        node->quoted = anchor->node->quoted;
        return add_weight(reader, node, anchor->weight);
    }
    return fail_at(reader->error, node,
                   "no anchor &%s is complete before this; text that starts with * needs quotes",
                   name);
}

static bool read_scalar(Node *node, Reader *reader) {
    size_t length = reader->event.data.scalar.length;
    node->text = arena_copy(reader->arena, reader->event.data.scalar.value, length);
    node->quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node->kind = length || node->quoted ? NODE_SCALAR : NODE_EMPTY;
    if (strlen(node->text) != length)
        return fail_at(reader->error, node, "in double quotes \\0 is a NUL; use single quotes");
    // YAML drops the spaces after a plain value, but not the no-break spaces.
    while (!node->quoted && string_ends_with(node->text, "\u00a0")) {
        Bytes rest = bytes_trim((Bytes){node->text, strlen(node->text) - strlen("\u00a0")});
        node->text = arena_copy(reader->arena, rest.data, rest.size);
    }
    return add_weight(reader, node, (Weight){.text = length}) &&
           diagnose_curly_quotes(node, reader->error);
}

static bool read_list(Node *list, Reader *reader, int depth) {
    list->kind = NODE_LIST;
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        Node *item = node_at_event(reader, list->name);
        if (!read_node(item, reader, depth + 1))
            return false;
        *VEC_ADD(reader->arena, &list->items) = item;
        if (list->items.count > MAX_ITEMS)
            return fail_at(reader->error, item, "a list may have at most %d items", MAX_ITEMS);
    }
    return false;
}

static const Node *find_value(const Node *mapping, const char *key) {
    VEC_EACH (value, &mapping->items)
        if (string_equal((*value)->key->text, key))
            return *value;
    return NULL;
}

static bool add_value(Node *mapping, Reader *reader, const Node *value) {
    *VEC_ADD(reader->arena, &mapping->items) = value;
    return mapping->items.count <= MAX_KEYS ||
           fail_at(reader->error, value->key, "a mapping may have at most %d keys", MAX_KEYS);
}

// A mapping's own keys win, then those of earlier sources.
static bool merge(Node *mapping, Reader *reader, const Node *sources) {
    Nodes list = node_items(reader->arena, sources);
    VEC_EACH (source, &list) {
        if ((*source)->kind != NODE_MAPPING)
            return fail_at(reader->error, *source, "<< takes a mapping, as in `<<: *anchor`");
        VEC_EACH (value, &(*source)->items)
            if (!find_value(mapping, (*value)->key->text) && !add_value(mapping, reader, *value))
                return false;
    }
    return true;
}

static bool read_pair(const Node **out, Reader *reader, int depth) {
    Node *key = node_at_event(reader, NULL);
    if (!read_node(key, reader, depth + 1))
        return false;
    if (key->kind != NODE_SCALAR)
        return fail_at(reader->error, key,
                       "a key must be text; a value that starts with { or [ needs quotes");
    if (!advance(reader))
        return false;
    Node *value = node_at_event(reader, key->text);
    value->key = key;
    *out = value;
    return read_node(value, reader, depth + 1);
}

static bool read_mapping(Node *mapping, Reader *reader, int depth) {
    mapping->kind = NODE_MAPPING;
    const Node *sources = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return merge(mapping, reader, sources);
        const Node *value;
        if (!read_pair(&value, reader, depth))
            return false;
        bool merges = !value->key->quoted && string_equal(value->name, "<<");
        const Node *earlier = merges ? sources : find_value(mapping, value->name);
        if (earlier)
            return fail_at(reader->error, value->key,
                           "duplicate key \"%s\"; it is already on line %zu", value->name,
                           earlier->key->start.line);
        if (merges)
            sources = value;
        else if (!add_value(mapping, reader, value))
            return false;
    }
    return false;
}

static bool read_content(Node *node, Reader *reader, int depth) {
    if (reader->event.type == YAML_SCALAR_EVENT)
        return read_scalar(node, reader);
    if (depth > MAX_DEPTH)
        return fail_at(reader->error, node, "this is nested more than %d levels deep", MAX_DEPTH);
    return reader->event.type == YAML_SEQUENCE_START_EVENT ? read_list(node, reader, depth)
                                                           : read_mapping(node, reader, depth);
}

static bool read_node(Node *node, Reader *reader, int depth) {
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(node, reader);
    // Scalars, lists and mappings all start with these two members.
    const char *anchor = (const char *)reader->event.data.scalar.anchor;
    const char *tag = (const char *)reader->event.data.scalar.tag;
    if (tag && !string_starts_with(tag, "tag:yaml.org,2002:"))
        return fail_at(reader->error, node, "unknown tag; text that starts with ! needs quotes");
    if (anchor)
        anchor = arena_strdup(reader->arena, anchor);
    Weight before = reader->weight;
    if (!add_weight(reader, node, (Weight){.nodes = 1}) || !read_content(node, reader, depth))
        return false;
    if (anchor)
        *VEC_ADD(reader->arena, &reader->anchors) = (Anchor){
            anchor, node, {reader->weight.nodes - before.nodes, reader->weight.text - before.text}};
    return reader->anchors.count <= MAX_ANCHORS ||
           fail_at(reader->error, node, "a file may have at most %d anchors", MAX_ANCHORS);
}

// Empty documents, as a stray `---` makes, do not count.
static bool read_stream(const Node **root, Reader *reader) {
    if (!advance(reader))
        return false;
    *root = node_at_event(reader, NULL);
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        const Node *separator = node_at_event(reader, NULL);
        if (!advance(reader))
            return false;
        Node *node = node_at_event(reader, NULL);
        if (!read_node(node, reader, 1) || !advance(reader))
            return false;
        if (node->kind == NODE_EMPTY)
            continue;
        if ((*root)->kind != NODE_EMPTY)
            return fail_at(reader->error, separator,
                           "a second YAML document starts here; remove the --- and join the two");
        *root = node;
    }
    return false;
}

bool document_parse(const Node **root, Arena *arena, Bytes bytes, const char *name, Error *error) {
    Buf text = {0};
    tidy_yaml(&text, bytes);
    Document *document = arena_alloc(arena, sizeof *document);
    document->name = arena_strdup(arena, name);
    document->text.size = text.size;
    document->text.data = buf_finish(&text, arena);

    SCOPED(reader_dispose) Reader reader = {.arena = arena, .document = document, .error = error};
    if (!yaml_parser_initialize(&reader.parser))
        return fail(error, "cannot read %s: out of memory", name);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)document->text.data,
                                 document->text.size);
    return read_stream(root, &reader);
}

bool document_load(const Node **root, Arena *arena, const char *path, const char *name,
                   Error *error) {
    SCOPED(buf_dispose) Buf bytes = {0};
    if (fs_read(&bytes, path, MAX_FILE_SIZE, error))
        return document_parse(root, arena, buf_bytes(&bytes), name, error);
    error->kind = ERROR_INPUT;
    return false;
}

const Node *node_get(const Node *mapping, const char *key) {
    static const char *const nulls[] = {"null", "Null", "NULL", "~", NULL};
    const Node *value = mapping && mapping->kind == NODE_MAPPING ? find_value(mapping, key) : NULL;
    return value && (value->quoted || !names_contain(nulls, value->text)) ? value : NULL;
}
