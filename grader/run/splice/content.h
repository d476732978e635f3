// Source text from files as people save them.
#ifndef SPLICE_CONTENT_H
#define SPLICE_CONTENT_H

#include "base/error.h"
#include "base/units.h"

#define SOURCE_FILE_LIMIT (16 * MIB)
enum { BINARY_SAMPLE = 4096 };

// UTF-8 (or what bytes it had), with LF line ends and no byte-order mark.
Bytes source_text(Arena *arena, Bytes saved);
// The same for a file of the task's.
bool source_text_read(Bytes *out, Arena *arena, const char *path, Error *error);

// "a PDF document" and the like; NULL for text. The first BINARY_SAMPLE bytes are enough.
const char *binary_kind(Bytes saved);
bool is_machine_code(Bytes saved);
bool equal_but_for_space(Bytes left, Bytes right);

#endif
