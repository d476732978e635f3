// Chooses among several files of the right name, by rules that cannot pick the wrong work.
#ifndef SPLICE_NARROW_H
#define SPLICE_NARROW_H

#include "splice/hand_in_files.h"

// Leaves one candidate if the rules can tell, and never none.
bool narrow_candidates(StudentFiles *candidates, const HandInFiles *hand_in,
                       const SubmitFile *submit, Error *error);
// The folder that submit names are relative to, if `path` is the file for `submit`.
const char *base_folder(Arena *arena, const char *path, const SubmitFile *submit);
// The files at `path`, ignoring case. Several cells may write one file.
StudentFiles files_at(const HandInFiles *hand_in, Arena *arena, const char *path);
bool all_identical(const StudentFiles *files);
// True if the steps of `folder` occur in those of `path`, ignoring case.
bool passes_through(Arena *arena, const char *path, const char *folder);

#endif
