// What could be the work when the answer is missing, or is only the starter.
#ifndef SPLICE_STRAYS_H
#define SPLICE_STRAYS_H

#include "splice/hand_in_files.h"

// Whether it is empty or the starter, white space aside.
bool is_untouched(bool *out, const HandInFiles *hand_in, StudentFile file, const SubmitFile *submit,
                  Error *error);
// Whether it is that, or an unchanged copy of a file of the task's scaffold or tests.
bool is_given(bool *out, HandInFiles *hand_in, StudentFile file, Error *error);
// Code that could be compiled or run as `submit`, by its name.
bool is_source_for(const SubmitFile *submit, const char *path);

// The one file that could be meant as `submit`; `out` stays as it is if there is none, or several.
bool guess_answer(StudentFile *out, HandInFiles *hand_in, const SubmitFile *submit,
                  bool beside_starter, Error *error);
// Fills `doubt`, `outside_folder` and `foreign`. With `only_lookalikes`, a file counts only if it
// is named like a submit file and is not among `taken`.
bool note_doubt(Spliced *out, Arena *arena, HandInFiles *hand_in, const StudentFiles *taken,
                bool only_lookalikes, Error *error);

#endif
