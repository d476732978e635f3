// What a path alone says about a file. Paths are relative, and the root is "".
#ifndef SPLICE_NAMES_H
#define SPLICE_NAMES_H

#include "course/task.h"

// `path` as seen from `folder`, without "." and ".." steps; NULL if it is absolute or leaves the
// root.
const char *path_follow(Arena *arena, const char *folder, const char *path);
// The way from `folder` to `path`, with ".." steps if need be.
const char *path_from(Arena *arena, const char *folder, const char *path);
// Drops "./" steps and doubled slashes, but keeps "..".
const char *path_tidy(Arena *arena, const char *path);
bool path_is_within(const char *path, const char *folder);
// Ignores case, and whether an accent is a character of its own, as macOS does.
int compare_names(const char *left, const char *right);
// In whole steps, compared likewise.
bool path_ends_with(const char *path, const char *tail);
// "HW 01/Max_Pooling" gives "hw1/maxpooling".
const char *letters_of(Arena *arena, const char *path);
// The same for the last step, without extensions and the "(1)" of a copy.
const char *stem_letters(Arena *arena, const char *path);
// Whether the last step holds the name of the submit file, or for the first that of the task or
// its starter: "my answer (1).cpp".
bool resembles_answer(const Task *task, const SubmitFile *submit, const char *path);

bool has_extension(const char *path, const char *lower_case_list);
bool is_c_family(const char *path);
bool is_header(const char *path);
// <stdio.h>, <mpi.h> and the like, as an #include names them.
bool is_standard_header(const char *name);
bool is_archive(const char *path);
bool is_makefile(const char *path);
// Steers make or CMake.
bool is_build_file(const char *path);
bool is_build_product(const char *path);
bool is_documentation(const char *path);
// Lies in a folder that an editor, an operating system or a build tool made.
bool is_clutter(Arena *arena, const char *path);

#endif
