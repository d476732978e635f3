// Where the lines of joined files came from, for languages that have no #line.
#ifndef SPLICE_LINE_MAP_H
#define SPLICE_LINE_MAP_H

#include "base/hash.h"

// From line `first` of `file` on, until the file's next stretch, the lines are those of `source`.
typedef struct {
    const char *file, *source;
    int first, source_line;
} Stretch;
typedef VEC(Stretch) LineMap;

// Notes one line. A file's lines must come in order.
void line_map_add(LineMap *map, Arena *arena, Stretch line);
void line_map_hash(Hasher *hasher, const LineMap *map);
// Copies a compiler's or a runtime's words, with each `FILE:N` and `"FILE", line N` of a joined
// file turned into the place that it came from. `folder`, unless NULL, is dropped from paths.
void line_map_translate(Buf *out, const LineMap *map, Bytes text, const char *folder);

#endif
