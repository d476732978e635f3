// What the actions that record staff's decisions share.
#ifndef APP_CLASS_DECIDING_H
#define APP_CLASS_DECIDING_H

#include "app/class/graded.h"
#include "app/decide.h"

typedef struct {
    Action *action;
    const DecisionOptions *options; // with ids in place of logins and names
    GradedTask graded;              // its class is empty if the task has not been graded
    Decisions queued;               // that are to be recorded together
} Deciding;

bool deciding_open(Deciding *out, Action *action, const DecisionOptions *options, Error *error);
// For a decision that can come before the task is graded.
bool deciding_open_early(Deciding *out, Action *action, const DecisionOptions *options,
                         Error *error);
// The first of the options' students, with the summary of their grade.
bool deciding_student(const Member **member, Grade *grade, const Deciding *deciding, Error *error);
// `what` names the argument in the message.
bool deciding_read_points(double *out, const char *what, const char *text, Error *error);
bool deciding_check_reason(const char *reason, Error *error);

void deciding_queue(Deciding *deciding, Decision decision);
// Records all that are queued or none, and says what they changed.
bool deciding_record(Decided *out, Deciding *deciding, Error *error);

#endif
