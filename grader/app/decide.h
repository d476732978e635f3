// Staff's decisions about students' grades. Each is kept with its reason and with who made it.
// Points and dates are texts as staff wrote them.
#ifndef APP_DECIDE_H
#define APP_DECIDE_H

#include "app/caller.h"
#include "course/course.h"
#include "model/decision.h"

typedef struct {
    const char *task;
    Strings students; // several only for `extend`, `excuse`, `adjust` and `settle`
    const char *reason;
} DecisionOptions;

// A grade that a decision changed at once: "5/10 wrong answer".
typedef struct {
    const char *student, *before, *after;
} Effect;

typedef struct {
    const Course *course;
    const char *task;
    Decisions decisions;
    VEC(Effect) effects;
    bool needs_grading; // only the next `grade` applies one of them
} Decided;

// One of `until`, a date, and `by`, a span, is NULL.
bool app_extend(Decided *out, Caller *caller, const DecisionOptions *options, const char *until,
                const char *by, Error *error);
bool app_excuse(Decided *out, Caller *caller, const DecisionOptions *options, Error *error);
// One of `points`, to add, and `score`, to set, is NULL.
bool app_adjust(Decided *out, Caller *caller, const DecisionOptions *options, const char *points,
                const char *score, Error *error);
// With no students, for all who have that kind of hold. `by` is "commit", "seen" or NULL.
bool app_settle(Decided *out, Caller *caller, const DecisionOptions *options, const char *kind_name,
                const char *by, Error *error);
// `commit` may be NULL. `*work` says which work was dated.
bool app_redate(Decided *out, const char **work, Caller *caller, const DecisionOptions *options,
                const char *date, const char *commit, Error *error);

bool app_mark(Decided *out, Caller *caller, const DecisionOptions *options, const char *item,
              const char *points, Error *error);
// Records those of a CSV file's marks that are new.
bool app_mark_from_sheet(Decided *out, Caller *caller, const DecisionOptions *options,
                         const char *path, Error *error);

typedef struct {
    const char *id, *name;
    double *points; // by item; NAN where there is no mark
} MarkingRow;

typedef struct {
    Policy policy; // with the rubric
    const char *reason_heading, *stamp_heading, *stamp;
    VEC(MarkingRow) rows;
} MarkingSheet;

bool app_marking_sheet(MarkingSheet *out, Caller *caller, const char *task, Error *error);

// Writes the hand-in that is graded into a folder, to be mended.
bool app_copy_hand_in(Caller *caller, const DecisionOptions *options, const char *folder,
                      Error *error);
// `path` is one mended file, or a mended copy of all. `*changes` shows what differs.
bool app_fix(Decided *out, const char **changes, Caller *caller, const DecisionOptions *options,
             const char *path, const char *deduct, Error *error);

// All that were ever made about the task.
bool app_list_decisions(Decided *out, Caller *caller, const char *task, Error *error);
// If the options name a student, no other decision goes with the one that is taken back.
bool app_undo(Decided *out, Caller *caller, const DecisionOptions *options, const Strings *numbers,
              Error *error);

// The files of a hand-in that could be the answer.
bool app_list_candidates(Strings *out, Caller *caller, const char *task, const char *student,
                         Error *error);
// Says which folder or file is the answer. A NULL `path` takes that back. The reason may be NULL.
bool app_pick(Caller *caller, const DecisionOptions *options, const char *path, Error *error);

#endif
