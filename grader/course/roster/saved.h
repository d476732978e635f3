// A CSV file as it was saved and as text, and edits to it that keep every other byte.
#ifndef ROSTER_SAVED_H
#define ROSTER_SAVED_H

#include "roster/sheet.h"

typedef struct {
    Bytes raw;
    Bytes text; // UTF-8 with LF line ends
} Saved;

bool saved_read(Saved *out, Arena *arena, const char *path, Error *error);

// Between two places of the text.
typedef struct {
    Place from, to;
    const char *ascii;
} Edit;

typedef VEC(Edit) Edits;

// Appends the raw bytes with the edits, which are in the order of the file, in its own encoding.
void saved_edit(Buf *out, const Saved *saved, const Edits *edits);

#endif
