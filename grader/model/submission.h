// What a student sent to the server or pushed: a hand-in, or a trial that does not count.
#ifndef MODEL_SUBMISSION_H
#define MODEL_SUBMISSION_H

#include "model/result.h"

// The numbers are stored.
typedef enum { SUBMISSION_QUEUED, SUBMISSION_RUNNING, SUBMISSION_DONE } SubmissionState;

// A trial's own run, in place of the visible tests. What is NULL or 0 is as in the first of those.
typedef struct {
    const char *arguments, *input;
    int ranks;
} OwnRun;

typedef struct {
    int64_t number;
    const char *id; // random, so that it tells nothing of others' submissions
    const char *task, *student, *team;
    int64_t received; // when its last byte came, or the push was seen
    bool is_trial;
    OwnRun own_run;
    const char *snapshot, *refusal; // one is set once its files have been unpacked
    SubmissionState state;
    bool has_visible;     // all visible runs that are not timed have their verdict
    int64_t version;      // grows with each change of the state or the result
    const Result *result; // the runs that are decided so far; NULL before the first, or if not read
    bool was_pushed;      // it was found in a repository
    const char *commit, *within; // of a push, and where in it the answer is; either may be NULL
} Submission;

typedef VEC(Submission) Submissions;

typedef struct {
    const char *name; // a relative path
    Bytes content;
} SentFile;

typedef VEC(SentFile) SentFiles;

// A time in which the server could take no hand-in.
typedef struct {
    int64_t from, until;
} Outage;

typedef VEC(Outage) Outages;

static inline bool own_run_is_set(const OwnRun *run) {
    return run->arguments || run->input || run->ranks;
}

// Whose turn it uses, and whose history it is in.
static inline bool submissions_share_owner(const Submission *one, const Submission *other) {
    return string_equal(one->student, other->student) ||
           (string_equal(one->team, other->team) && string_equal(one->task, other->task));
}

static inline const char *submission_state_name(SubmissionState state) {
    return (const char *const[]){"queued", "running", "done"}[state];
}

#endif
