// Fills a draft with what leaves a course, and packs it.
#ifndef KIT_PACKING_H
#define KIT_PACKING_H

#include "author/draft.h"
#include "course/document.h"
#include "plan/plan.h"

#include <sys/types.h>

// PART/TASK in the task's course.
const char *task_folder(Arena *arena, const Task *task, const char *part);
// A YAML file of the course, by its name there.
bool course_document(const Node **root, Arena *arena, const Course *course, const char *name,
                     Error *error);
// The files of a folder, without hidden ones and editors' backups. None if it does not exist.
bool list_tidy_tree(TaskFiles *out, Arena *arena, const char *folder, Error *error);

const DraftFile *draft_find(const Draft *draft, const char *name);
bool draft_copy(Draft *draft, const char *name, const char *path, Error *error);
// Each under `folder` and its own name.
bool draft_copy_all(Draft *draft, const char *folder, const TaskFiles *files, Error *error);
// A file of share/pargrade/templates/, with each of `words` ("@NAME@", then its text) filled in.
bool draft_fill(Draft *draft, const char *name, const char *template, const Strings *words,
                Error *error);
// Below `folder`: what the task takes from course.yaml, and the course's toolchains that it uses.
bool draft_surroundings(Draft *draft, const char *folder, const Task *task, Error *error);
// Into `folder`: pargrade's own source, without any task, and the script that installs it together
// with the packages that the plan's toolchains name.
bool draft_installer(Draft *draft, const char *folder, const Plan *plan, Error *error);

// Every file goes below the folder `top`, which may be "". The archive is replaced as a whole.
bool draft_write_archive(const Draft *draft, const char *path, const char *top, mode_t mode,
                         Error *error);

#endif
