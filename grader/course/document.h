// A YAML (or JSON) file as a tree of nodes that know where they were written, and typed ways to
// read them. Every fault is an input error: "name:line:column: cause", the line, and a caret.
#ifndef COURSE_DOCUMENT_H
#define COURSE_DOCUMENT_H

#include "base/error.h"
#include "base/vec.h"

#include <stdint.h>

// Counted from 1; columns are characters.
typedef struct {
    size_t line, column;
} Position;

typedef struct {
    const char *name; // as messages show it
    Bytes text;
} Document;

typedef enum {
    NODE_EMPTY, // nothing was written; it reads as an empty list or mapping, but not as a scalar
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAPPING,
} NodeKind;

typedef struct Node Node;
typedef VEC(const Node *) Nodes;

struct Node {
    NodeKind kind;
    const char *text; // a scalar exactly as written, so 007 and no stay; else ""
    bool quoted;
    Nodes items;      // a list's items, or a mapping's values with `<<` merged in
    const Node *key;  // of a mapping's value; else NULL
    const char *name; // the nearest key above, for messages; NULL if there is none
    const Document *document;
    Position start, end;
};

// `name` is the file as messages show it. The root is never NULL.
bool document_load(const Node **root, Arena *arena, const char *path, const char *name,
                   Error *error);
bool document_parse(const Node **root, Arena *arena, Bytes bytes, const char *name, Error *error);

// The arguments may point into the error's present message.
void document_error(Error *error, const Document *document, Position position, const char *format,
                    ...) PRINTF_LIKE(4, 5);
#define fail_at(error, node, ...)                                                                  \
    (document_error((error), (node)->document, (node)->start, __VA_ARGS__), false)
// Fails with `unknown WHAT "word"`, and the nearest of `known` (NULL-ended) or else all of them.
void node_error_unknown(Error *error, const Node *node, const char *what, const char *word,
                        const char *const *known);
#define fail_unknown(...) (node_error_unknown(__VA_ARGS__), false)

// NULL when the key is absent or its value is `null`, or when `mapping` is NULL or no mapping.
const Node *node_get(const Node *mapping, const char *key);
// As node_get, but absence is an error.
bool node_require(const Node **out, const Node *mapping, const char *key, Error *error);

// All that follow take a NULL node calmly and leave `out` as it was, so a default goes in first:
//     node_duration(&timeout, node_get(root, "timeout"), error)

bool node_check_mapping(const Node *node, Error *error);
// A mapping with no keys but the `allowed` ones (NULL-ended).
bool node_check_keys(const Node *node, const char *const *allowed, Error *error);
// A list's items; any other node is a list of one.
Nodes node_items(Arena *arena, const Node *node);

bool node_string(const char **out, const Node *node, Error *error);
// Appends a list of scalars, or one scalar.
bool node_strings(Strings *out, Arena *arena, const Node *node, Error *error);
// As node_strings, but a lone scalar is split at spaces.
bool node_words(Strings *out, Arena *arena, const Node *node, Error *error);
// true, yes, on; false, no, off.
bool node_bool(bool *out, const Node *node, Error *error);
bool node_integer(int64_t *out, const Node *node, int64_t least, int64_t most, Error *error);
bool node_int(int *out, const Node *node, int least, int most, Error *error);
bool node_number(double *out, const Node *node, double least, double most, Error *error);
// Both are above zero.
bool node_duration(double *seconds, const Node *node, Error *error);
bool node_size(size_t *bytes, const Node *node, Error *error);
// The index of the node's text in `choices` (NULL-ended).
bool node_choice(int *out, const Node *node, const char *const *choices, Error *error);

#endif
