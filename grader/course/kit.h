// A student's kit: a folder to work in, with a course of one task below it.
#ifndef COURSE_KIT_H
#define COURSE_KIT_H

#include "course/course.h"

// Snapshots leave both folders out, so nothing in them is ever taken for the answer.
#define KIT_COURSE "task.pargrade"
#define KIT_DEBUG "debug.pargrade"
// In KIT_COURSE: the task's name, its site, what the kit cannot judge, and the files that were
// written.
#define KIT_RECORD "kit.json"

bool kit_is_at(const char *folder);
// The kit that the current folder lies in, unless a course is nearer; else NULL.
const char *kit_find_above(Arena *arena);
// The folder of the kit that holds this course; NULL for any other course.
const char *kit_around(Arena *arena, const Course *course);

#endif
