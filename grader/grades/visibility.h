// Who may read what of a grade. What these give lives in the arena, and points into the original.
#ifndef GRADES_VISIBILITY_H
#define GRADES_VISIBILITY_H

#include "course/task.h"
#include "model/grade.h"

// The hidden tests that a student may not see yet. The stricter of the result and the task as it
// is now holds, so hiding a test takes effect without grading again.
typedef struct {
    const Task *task; // NULL to go by the result alone
    bool released;
} Secrecy;

// Leaves of each such run only its name, shape, verdict and points. The rest is still for staff.
Result result_without_hidden(Arena *arena, const Result *result, Secrecy secrecy);

Grade grade_without_hidden(Arena *arena, const Grade *grade, Secrecy secrecy);

// Paths that messages may hold. Any may be NULL.
typedef struct {
    const char *hand_in, *course, *former_course;
} Places;

// All that a student may read. It has no hidden test's detail, no internal error, no path of the
// grading machine and no name of staff. `for_team`: all of the team read it, so it has nothing
// that concerns one member.
StudentView student_view(Arena *arena, const Grade *grade, Secrecy secrecy, const Places *places,
                         bool for_team);

#endif
