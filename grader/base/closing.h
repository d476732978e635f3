// Keeps what is for staff from the other users of a shared machine.
#ifndef BASE_CLOSING_H
#define BASE_CLOSING_H

#include "base/error.h"

// Whether every user can get at it, through all the folders above it.
bool is_open_to_others(const char *path);
// Takes away the rights of other users. The group keeps its own only where it shows that staff
// share through it, since on many clusters all users have the same one. On failure errno is set.
bool close_to_others(const char *path);
// Makes a closed folder, and ordinary ones above it. One that is there stays as it is.
bool make_closed_folder(const char *path, Error *error);
// Writes a closed file as fs_write does. A link is followed, not replaced.
bool write_closed_file(const char *path, Bytes bytes, Error *error);

#endif
