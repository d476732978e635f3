// Adds a task's dates to course.yaml, leaving every other byte as it is.
#ifndef AUTHOR_SCHEDULE_H
#define AUTHOR_SCHEDULE_H

#include "author/draft.h"

// "TASK: {opens: ..., due: ...}", from ISO dates of which one may be NULL.
const char *schedule_entry(Arena *arena, const char *task, const char *opens, const char *due);
// Fails unless the course would take these dates: they exist in its zone, once, and are in order.
bool schedule_check(int64_t *due, Arena *arena, const Course *course, const char *entry,
                    Error *error);
// The text of a course.yaml with the entry under `tasks`. False where no added line can do that,
// as in JSON.
bool schedule_insert(Buf *out, Bytes text, const char *task, const char *entry);
// Edits the file, once the task exists, or else notes the lines to add. Both go into the notes.
void schedule_add(Draft *draft, const Course *course, const char *opens, const char *due);

#endif
