// Files that are yet to be written into a course: all of them, or none.
#ifndef AUTHOR_DRAFT_H
#define AUTHOR_DRAFT_H

#include "course/task.h"

typedef struct {
    const char *name; // relative to the course
    Bytes content;
    bool executable;
} DraftFile;

typedef struct {
    Arena *arena;
    const char *task; // NULL for the files of a new course
    VEC(DraftFile) files;
    Strings notes; // what the author should know
} Draft;

// scaffolds, testcases and reference; NULL-ended.
extern const char *const TASK_PARTS[];

// Fails if the name is unfit for a task, or any of the task's folders exists.
bool draft_start_task(Draft *out, Arena *arena, const Course *course, const char *name,
                      Error *error);
// Adds or replaces a file; the content is copied. A task's `name` is taken under PART/TASK/.
DraftFile *draft_put(Draft *draft, const char *part, const char *name, Bytes content);
void draft_note(Draft *draft, const char *format, ...) PRINTF_LIKE(2, 3);

// Never overwrites. On failure, what it has made is removed again.
bool draft_write(const Draft *draft, const char *root, Error *error);

// A draft in a temporary folder, where it can be loaded and run. Starts as {0}.
typedef struct {
    char *folder;
    const Task *task; // loaded with the course's settings; expected files may be absent
} StagedDraft;

// Replaces what `staged` held before.
bool staged_draft_open(StagedDraft *staged, const Draft *draft, const Course *course, Error *error);
void staged_draft_dispose(StagedDraft *staged);

#endif
