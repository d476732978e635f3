// YAML trees changed and written out again. Private to this module.
#ifndef KIT_NODES_H
#define KIT_NODES_H

#include "author/draft.h"
#include "course/document.h"

const Node *node_of_text(Arena *arena, const char *text);
const Node *node_of_list(Arena *arena, Nodes items);
// A copy of `mapping` (NULL: an empty one) with that value for the key; NULL takes the key away.
const Node *node_with(Arena *arena, const Node *mapping, const char *key, const Node *value);

// Adds the values alone: no comment and no anchor of the file that they came from.
bool draft_put_yaml(Draft *draft, const char *name, const Node *root, Error *error);

#endif
