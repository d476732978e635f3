// What a student does at the server. All that these give may be shown to the visitor.
#ifndef APP_SITE_STUDENT_H
#define APP_SITE_STUDENT_H

#include "app/site.h"
#include "course/quota.h"
#include "course/task.h"
#include "html/html.h"
#include "model/grade.h"
#include "model/submission.h"

// A task with the visitor's own dates, which are 0 for none.
typedef struct {
    const Task *task; // for its name, title and language; its runs include the hidden ones
    int64_t opens, due, closes;
    double max_score;
    bool is_closed, has_work, has_leaderboard;
    bool is_waiting;  // a hand-in is not graded yet
    bool best_counts; // of several hand-ins; else the last
    const char *team;
    Strings teammates; // the others' names
    StudentView view;  // of their grade, if `has_work`
} TaskCard;

typedef struct {
    VEC(TaskCard) cards; // of the tasks that have opened, by due time; for staff, of all
    int late_days, late_days_left;
} Agenda;

bool app_agenda(Agenda *out, Visit *visit, Error *error);
bool app_task_card(TaskCard *out, Visit *visit, const char *task, Error *error);

typedef struct {
    Ration ration;
    double left;
    int64_t more_at; // when some of what was used comes back; 0 if never
} RationLeft;

typedef struct {
    const char *name, *head, *foot; // "" for none
    const char *starter;
    const char *text; // as last sent, or the starter's
} EditorFile;

// A submission's `result` is NULL here; this has all of it that its student may see.
typedef struct {
    Submission submission;
    bool counts;        // it is the hand-in that the grade is for
    bool is_decided;    // which one counts; not while the grade is being brought up to date
    const char *sender; // the name of the student who sent it
    size_t runs;        // how many it has once it is done
    bool has_view;
    StudentView view;
} SubmissionView;

typedef struct {
    TaskCard card;
    const char *statement; // HTML
    VEC(EditorFile) files; // none if the task needs more than an editor can hold
    RationLeft allowances[RATION_COUNT];
    bool takes_trials, takes_own_runs;
    int most_ranks;
    const char *newest; // the id of the last submission, or NULL
} TaskDesk;

bool app_task_desk(TaskDesk *out, Visit *visit, const char *task, Error *error);

enum { LONGEST_HISTORY = 300 };

typedef VEC(SubmissionView) SubmissionViews;

// The student's and their team's, newest first.
bool app_history(SubmissionViews *out, Visit *visit, const char *task, Error *error);

enum { MOST_SENT_FILES = 200, MOST_UNFINISHED = 30, MOST_PER_HOUR = 300 };

typedef struct {
    const char *task;
    SentFiles files;
    int64_t received;
    bool is_trial;
    OwnRun own_run;
    const char *key; // sending the same one again gives the first receipt; or NULL
} SubmitOptions;

// It is on the disk when this returns. Over a quota, the error is ERROR_BUSY and `*retry_at` is
// set.
bool app_submit(Submission *out, int64_t *retry_at, Visit *visit, const SubmitOptions *options,
                Error *error);

// Staff may read anybody's, as its student sees it. Another student's is not found.
bool app_submission(SubmissionView *out, Visit *visit, const char *id, Error *error);
// Also adds the sections of the student's page for it: the runs, the score and the code.
bool app_submission_detail(SubmissionView *out, Html *sections, Visit *visit, const char *id,
                           Error *error);
// Those sections for the grade that counts, which may be for work from a repository.
bool app_grade_detail(Html *out, Visit *visit, const char *task, Error *error);

typedef struct {
    const char *name;
    const char *lines; // each starts with "@", "+", "-" or a space
} FileChange;

typedef VEC(FileChange) FileChanges;

// What differs from the hand-in before it; for a trial, from the submission before it. `*earlier`
// is that one, with a NULL id if there is none.
bool app_submission_changes(FileChanges *out, Submission *earlier, Visit *visit, const char *id,
                            Error *error);

// Adds a table of aliases and the times that students may see. Staff have no alias.
bool app_leaderboard(Html *out, const char **alias, Visit *visit, const char *task, Error *error);

#endif
