// Several tasks' grades weighed into one.
#ifndef GRADES_TOTAL_H
#define GRADES_TOTAL_H

#include "course/totals.h"
#include "model/class.h"
#include "model/grade.h"

// A student who joined the course after a task can be excused from it all the same.
typedef struct {
    bool enrolled; // else the grade says no more than whether the task is excused
    Grade grade;
} TaskShare;

// `shares` has one for each weight. An excused task is left out, and the others are scaled up in
// its place.
Grade grade_of_total(Arena *arena, const Total *total, const Member *member,
                     const TaskShare *shares);

#endif
