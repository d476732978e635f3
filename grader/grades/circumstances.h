// What bears on whether a score is final, and lies outside the student's own stored work.
#ifndef GRADES_CIRCUMSTANCES_H
#define GRADES_CIRCUMSTANCES_H

#include "grades/terms.h"

// A text is NULL where there is nothing to say.
typedef struct {
    bool superseded;         // new work, a pick or a `grade` came after it was graded
    const char *edit;        // how the course's files differ from those that it was graded with
    const char *unvouched;   // a run that the student fails, nobody passes, and no reference solves
    bool folder_in_use;      // a classmate has an answer in the roster's folder
    const char *shares_with; // a student of no common team who names the same repository
    // Another name that this student's history seems to be under: that of a student, or of a task.
    const char *former_name;
    bool former_is_task;
    bool former_has_decisions; // or a pick
    const Terms *lost_terms;   // if the task had dates or a rubric, and has none now
} Circumstances;

#endif
