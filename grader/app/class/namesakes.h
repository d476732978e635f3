// Notices one piece of work under two names: students who name the same repository, and a student
// or a task whose history is under a former name.
#ifndef APP_CLASS_NAMESAKES_H
#define APP_CLASS_NAMESAKES_H

#include "app/class/graded.h"
#include "grades/circumstances.h"
#include "store/names.h"

typedef struct {
    const char *id, *shares_with;
    const FormerStudent *former;
} Namesake;

typedef struct {
    VEC(Namesake) students; // only those with something to say
    const char *former_task;
} Namesakes;

bool namesakes_find(Namesakes *out, Arena *arena, const GradedTask *graded, Error *error);
// Sets `shares_with` and the former name.
bool namesakes_describe(Circumstances *out, const Namesakes *namesakes, const GradedTask *graded,
                        const Member *member, Error *error);

#endif
