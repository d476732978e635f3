// The files that course files name. Private to this module.
#ifndef COURSE_FOLDER_H
#define COURSE_FOLDER_H

#include "course/document.h"
#include "course/task.h"

typedef struct {
    Arena *arena;
    const char *path;
    const char *shown; // relative to the course; "" for its root
} Folder;

Folder folder_below(const Folder *folder, const char *name);
const char *folder_path(const Folder *folder, const char *name);
const char *folder_shown(const Folder *folder, const char *name);
// Its entries that are not hidden; none if it does not exist.
bool folder_list(Strings *out, const Folder *folder, Error *error);

// Loads STEM.yaml; `root` is NULL if there is none. A file with a nearly right name is an error.
bool folder_load_yaml(const Node **root, const Folder *folder, const char *stem, Error *error);

// In these, `at` is the node that gave the name.

// `name` without "./" steps and spare slashes. It must lie below the folder that it is used in.
bool name_clean(const char **out, Arena *arena, const char *name, const Node *at, Error *error);
// An existing file or folder; when it is missing, the error has the nearest name.
bool folder_find(TaskFile *out, const Folder *folder, const char *name, const Node *at,
                 Error *error);
bool folder_find_file(TaskFile *out, const Folder *folder, const char *name, const Node *at,
                      Error *error);
// Adds a file, or each file of a folder, under `found.name`.
bool files_add_tree(TaskFiles *files, Arena *arena, TaskFile found, const Node *at, Error *error);
bool files_check_distinct(const TaskFiles *files, const Node *at, Error *error);
bool files_contain(const TaskFiles *files, const char *name);

bool folder_name_is_header(const char *name);

#endif
