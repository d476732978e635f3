// Ways through folders that an untrusted program made. They follow no link, never block, and give
// the owner back any permission that was taken away. Built into the init too: libc alone.
#ifndef SANDBOX_TREE_H
#define SANDBOX_TREE_H

#include <dirent.h>
#include <stdbool.h>
#include <sys/types.h>

enum { TREE_MAX_DEPTH = 64 };

// Opens an entry of `type` (S_IFREG or S_IFDIR) for reading. Any other type gives ELOOP.
int tree_open_entry(int folder, const char *name, mode_t type);
// The same for a relative path.
int tree_open(int root, const char *path, mode_t type);
// The same for a file, which watchers ask for often: in one walk, where Linux has that and no
// folder on the way is closed.
int tree_open_file(int root, const char *path);
// Opens the folder that holds a relative path's last step, to which `name` then points. With
// `make`, missing folders are made, in place of whatever has their name.
int tree_open_parent(const char **name, int root, const char *path, bool make);

// NULL on failure. The caller calls closedir.
DIR *tree_listing(int folder, const char *name);
// The next name other than "." and "..", or NULL.
const char *tree_next(DIR *listing);

#endif
