// What the actions that record staff's decisions share.
#ifndef APP_CLASS_DECIDING_H
#define APP_CLASS_DECIDING_H

#include "app/class/graded.h"
#include "app/decide.h"

typedef struct {
    Action *action;
    // With ids in place of logins and names.
    const DecisionOptions *options;
    GradedTask graded;  // its class is empty if the task has not been graded
    Decisions queued;   // that are to be recorded together
    bool skips_effects; // nobody reads them, and they take long to work out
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

// Sets the snapshot and the work that it is made on.
void deciding_note_work(Decision *decision, Arena *arena, const Receipt *receipt);
void deciding_queue(Deciding *deciding, Decision decision);
// Whether the first that is queued is a new deduction, which the comments after it then use.
bool deciding_makes_deduction(const Deciding *deciding);
// Records all that are queued or none, and says what they changed.
bool deciding_record(Decided *out, Deciding *deciding, Error *error);

#endif
