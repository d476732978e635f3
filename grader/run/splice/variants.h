// The task's own versions of a submit file: the starter's and the reference's.
#ifndef SPLICE_VARIANTS_H
#define SPLICE_VARIANTS_H

#include "course/task.h"

// Each gives an empty text if the task has no such file.
bool starter_text(Bytes *out, Arena *arena, const Task *task, const SubmitFile *submit,
                  Error *error);
bool reference_text(Bytes *out, Arena *arena, const Task *task, const SubmitFile *submit,
                    Error *error);

#endif
