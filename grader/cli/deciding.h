// What the commands that record staff's decisions share. Private to this folder.
#ifndef CLI_DECIDING_H
#define CLI_DECIDING_H

#include "cli/graded.h"
#include "store/decisions.h"

extern const Option option_why, option_who;

typedef struct {
    Call *call;
    const Task *task;
    Store store;
    Class class;      // empty if the task has not been graded
    Decisions queued; // that are to be recorded together
} Desk;

// The task is the first operand. Unless it is `graded`, it need not have been.
bool desk_open(Desk *out, Call *call, bool graded, Error *error);
void desk_dispose(Desk *desk);

// For a decision that can come before grading: the id may also be in another task's roster.
bool desk_check_student(Desk *desk, const char *id, Error *error);
// The result of the student whom the second operand names.
bool desk_result(json_t **out, const Member **member, Desk *desk, Error *error);
// `what` names the argument in the message.
bool desk_read_points(double *out, Desk *desk, const char *what, const char *text, Error *error);
bool desk_read_date(int64_t *out, Desk *desk, const char *text, Error *error);

void desk_queue(Desk *desk, Decision decision);
// Records all that are queued or none, with --why and --who, and says what they changed.
bool desk_record(Status *status, Desk *desk, Error *error);

#endif
