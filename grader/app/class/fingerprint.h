// How files look from the outside, to notice cheaply that they have been edited.
#ifndef APP_CLASS_FINGERPRINT_H
#define APP_CLASS_FINGERPRINT_H

#include "base/hash.h"
#include "course/course.h"

// The task's three folders, and the course's toolchains.
void fingerprint_task(Hasher *hasher, const char *root, const char *task);
// course.yaml, the roster, and the task's file of teams. `course` and `roster` may be NULL.
void fingerprint_class(Hasher *hasher, const char *root, const Course *course, const char *task,
                       const char *roster);

#endif
