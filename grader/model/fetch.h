// The record of one look at a student's work.
#ifndef MODEL_FETCH_H
#define MODEL_FETCH_H

#include "base/vec.h"

#include <stdint.h>

typedef enum {
    FETCH_OK,
    FETCH_EMPTY,   // a repository without commits
    FETCH_REFUSED, // the hand-in's own fault: beyond a limit, or a damaged archive
    FETCH_FAILED,  // the host's, the roster's or ours
} FetchOutcome;

// A learning platform's word on work for which it gives no time.
typedef enum { MARKED_NOTHING, MARKED_ON_TIME, MARKED_LATE } PlatformMark;

typedef struct {
    const char *location;
    int64_t time; // when it began
    FetchOutcome outcome;
    const char *message, *snapshot, *commit;
    int64_t commit_time;
    int64_t last_time; // of the last poll that found the same; 0 if there was none
    int64_t handed_in; // the time in a learning platform's export; 0 if there is none
    PlatformMark marked;
    int64_t pass;         // that is to grade it; 0 for a preview's
    int64_t number;       // set when it is read
    const char *branches; // others that have commits of their own, as "dev, hw2"; or NULL
    const char *edits;    // NULL unless new commits were read; see edits_from_json
    const char *doubt;    // why a platform's hand-in may not be the work that counts; or NULL
    const char *branch;   // that was asked for; NULL for the default one
} FetchRecord;

typedef VEC(FetchRecord) FetchRecords;

// Of a hand-in that was sent to the server. Its `time` is when it was received.
#define SERVER_LOCATION "server"

static inline bool fetch_was_sent(const FetchRecord *fetch) {
    return string_equal(fetch->location, SERVER_LOCATION);
}

// Whether that snapshot was; with a NULL, whether anything was.
static inline bool fetches_were_sent(const FetchRecords *history, const char *snapshot) {
    VEC_EACH (fetch, history)
        if (fetch_was_sent(fetch) && (!snapshot || string_equal(fetch->snapshot, snapshot)))
            return true;
    return false;
}

// When hidden tests were shown to a student, and the number of the last fetch before; 0 if never.
typedef struct {
    int64_t time, fetch;
} Reveal;

// A commit that a fetch brought, with the files whose content it changed.
typedef struct {
    int64_t time;  // that it claims
    Strings paths; // as they are called in the snapshot
    bool unknown;  // it stands for all older commits, or changed too many files to list
} CommitEdit;

typedef VEC(CommitEdit) CommitEdits;

static inline int64_t fetch_last_look(const FetchRecord *fetch) {
    return fetch->last_time > fetch->time ? fetch->last_time : fetch->time;
}

static inline const char *fetch_outcome_name(FetchOutcome outcome) {
    return (const char *const[]){"ok", "empty", "refused", "failed"}[outcome];
}

#endif
