#include "kit/nodes.h"

#include <yaml.h>

enum { LINE_WIDTH = 100 };

static Node *node_kept(Arena *arena, Node node) {
    return arena_copy(arena, &node, sizeof node);
}

const Node *node_of_text(Arena *arena, const char *text) {
    return node_kept(arena, (Node){.kind = NODE_SCALAR, .text = text});
}

const Node *node_of_list(Arena *arena, Nodes items) {
    return node_kept(arena, (Node){.kind = NODE_LIST, .text = "", .items = items});
}

const Node *node_with(Arena *arena, const Node *mapping, const char *key, const Node *value) {
    Node *changed = node_kept(arena, (Node){.kind = NODE_MAPPING, .text = ""});
    Node *entry = value ? node_kept(arena, *value) : NULL;
    if (entry)
        entry->key = node_of_text(arena, key);
    for (size_t i = 0; mapping && i < mapping->items.count; i++) {
        const Node *item = mapping->items.items[i];
        if (string_equal(item->key->text, key)) {
            item = entry;
            entry = NULL;
        }
        if (item)
            *VEC_ADD(arena, &changed->items) = item;
    }
    if (entry)
        *VEC_ADD(arena, &changed->items) = entry;
    return changed;
}

static bool holds_only_scalars(const Node *list) {
    VEC_EACH (item, &list->items)
        if ((*item)->kind != NODE_SCALAR)
            return false;
    return true;
}

// The node's number in the document; 0 on failure.
static int add_node(yaml_document_t *document, const Node *node) {
    if (node->kind != NODE_LIST && node->kind != NODE_MAPPING)
        return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)node->text, -1,
                                        node->quoted ? YAML_SINGLE_QUOTED_SCALAR_STYLE
                                                     : YAML_PLAIN_SCALAR_STYLE);
    bool is_list = node->kind == NODE_LIST;
    yaml_sequence_style_t style =
        holds_only_scalars(node) ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    int number = is_list ? yaml_document_add_sequence(document, NULL, style)
                         : yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
    for (size_t i = 0; number && i < node->items.count; i++) {
        const Node *item = node->items.items[i];
        int key = is_list ? -1 : add_node(document, item->key), value = add_node(document, item);
        if (!key || !value ||
            !(is_list ? yaml_document_append_sequence_item(document, number, value)
                      : yaml_document_append_mapping_pair(document, number, key, value)))
            return 0;
    }
    return number;
}

static int take_output(void *text, unsigned char *bytes, size_t size) {
    buf_add(text, (Bytes){(const char *)bytes, size});
    return 1;
}

static bool emit(yaml_emitter_t *emitter, const Node *root) {
    yaml_document_t document;
    if (!yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1))
        return false;
    if (add_node(&document, root))
        return yaml_emitter_dump(emitter, &document) && yaml_emitter_flush(emitter);
    yaml_document_delete(&document);
    return false;
}

bool draft_put_yaml(Draft *draft, const char *name, const Node *root, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    yaml_emitter_t emitter;
    if (!yaml_emitter_initialize(&emitter))
        return fail(error, "cannot write %s as YAML", name);
    yaml_emitter_set_output(&emitter, take_output, &text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, LINE_WIDTH);
    bool written = emit(&emitter, root);
    yaml_emitter_delete(&emitter);
    draft_put(draft, NULL, name, buf_bytes(&text));
    return written || fail(error, "cannot write %s as YAML", name);
}
