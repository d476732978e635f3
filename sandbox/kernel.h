// The small text files of /proc and of cgroups.
#ifndef SANDBOX_KERNEL_H
#define SANDBOX_KERNEL_H

#include "base/vec.h"

#include <stdint.h>

// The whole file, or "" if it cannot be read. `folder` may be AT_FDCWD.
const char *kernel_read(Arena *arena, int folder, const char *path);
bool kernel_write(int folder, const char *path, const char *text);
// The number after `key` at the start of a line ("" for the first line); -1 if there is none.
int64_t kernel_field(const char *text, const char *key);
int64_t kernel_read_field(int folder, const char *path, const char *key);
// The number that is the line's word at `index`, counted from 0; 0 if there is none.
int64_t kernel_column(const char *line, int index);
// The start of the line after this one, or NULL.
const char *kernel_next_line(const char *line);
// The entries of a folder whose names are numbers, such as processes and threads.
void kernel_list_numbers(Strings *out, Arena *arena, int folder, const char *path);

#endif
