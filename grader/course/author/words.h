// Text as people type and paste it, and text as YAML needs it. Private to this module.
#ifndef AUTHOR_WORDS_H
#define AUTHOR_WORDS_H

#include "base/error.h"
#include "base/vec.h"

// A file that the user named, of up to 16 MiB, as UTF-8 with LF line ends.
bool read_typed_file(const char **out, Arena *arena, const char *path, Error *error);
Strings lines_of(Arena *arena, const char *text);
// Each line with its line end.
const char *lines_joined(Arena *arena, const Strings *lines, size_t start, size_t end);
bool is_blank(const char *text);
const char *trimmed(Arena *arena, const char *text);
// The runs of letters and digits, in lower case.
Strings words_of(Arena *arena, const char *text);
// Whether `word` is one of the space-separated `list`.
bool is_among(const char *word, const char *list);

// A scalar that reads back as `text`, in block and in flow style.
const char *yaml_scalar(Arena *arena, const char *text);
// The same for one line, in single quotes, within which a backslash stays as it is.
const char *yaml_pattern(Arena *arena, const char *text);

#endif
