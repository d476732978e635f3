// Files and folders that the grader trusts. What a student made is read through source/ or
// sandbox/.
#ifndef BASE_FS_H
#define BASE_FS_H

#include "base/error.h"
#include "base/vec.h"

#include <sys/types.h>

// These follow links.
bool fs_exists(const char *path);
bool fs_is_file(const char *path);
bool fs_is_folder(const char *path);

// Appends at most `limit` bytes. On failure errno is set.
bool fd_read_up_to(Buf *out, int fd, size_t limit);
bool fd_write_all(int fd, Bytes bytes);

// Appends a whole regular file; one of more than `limit` bytes is an input error.
bool fs_read(Buf *out, const char *path, size_t limit, Error *error);
// Makes the folders above it too. A reader sees the old file or the new one, never a part.
bool fs_write(const char *path, Bytes bytes, mode_t mode, Error *error);
bool fs_make_folders(const char *path, mode_t mode, Error *error);
// A new private folder under `parent` (NULL: $TMPDIR or /tmp) whose name starts with `prefix`.
bool fs_make_temporary(char **out, Arena *arena, const char *parent, const char *prefix,
                       Error *error);
// The names in a folder, sorted, without "." and "..".
bool fs_list(Strings *out, Arena *arena, const char *folder, Error *error);
// The regular files at any depth, as sorted paths relative to `folder`. Follows links.
bool fs_list_tree(Strings *out, Arena *arena, const char *folder, Error *error);
// Removes a file or a tree without following links. What cannot be removed stays.
void fs_remove_tree(const char *path);

#endif
