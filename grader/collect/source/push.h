// Puts files on a branch of a student's repository. No other reference is touched, and that one
// only ever moves forward.
#ifndef SOURCE_PUSH_H
#define SOURCE_PUSH_H

#include "source/fetch.h"

// A branch whose name starts so is never taken for a hand-in.
#define FEEDBACK_BRANCHES "pargrade-feedback/"

typedef struct {
    const char *name; // without a folder
    Bytes content;
} PushFile;

typedef struct {
    FetchRequest access; // the location, the scratch folder, the time limit and the credentials
    const char *branch;  // without "refs/heads/"
    // A branch is ours if pargrade made its last commit with this very message.
    const char *message;
    const PushFile *files;
    size_t count;
    bool on_top;    // add to a branch that is not ours, too
    bool in_public; // push even if the host lets anyone read the repository
} PushRequest;

typedef enum {
    PUSH_FAILED,
    PUSH_TIMED_OUT,
    PUSH_DONE,
    PUSH_DONE_ON_TOP, // of commits that are not ours
    PUSH_UNCHANGED,   // the branch has these files already
    PUSH_NOT_OURS,    // and so it was left alone
    PUSH_EMPTY,       // left alone, because hosts make the first branch the default one
} PushOutcome;

typedef struct {
    PushOutcome outcome;
    const char *message; // of a failure: safe to show, and without any secret
} Push;

// Works in a child, returns within the timeout, and never prompts.
Push source_push(Arena *arena, const PushRequest *request);

// The same for all spellings of one repository's address, as far as they tell. NULL for a place on
// this machine that is there, and is no git repository.
const char *source_repository_key(Arena *arena, const char *text);

#endif
