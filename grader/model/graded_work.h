// What `grade` stores for a student: which work counts, and what the tests gave for it.
#ifndef MODEL_GRADED_WORK_H
#define MODEL_GRADED_WORK_H

#include "model/hold.h"
#include "model/note.h"
#include "model/result.h"

// The numbers are stored.
typedef enum {
    DATED_BY_SIGHT,    // when pargrade first saw it
    DATED_BY_COMMIT,   // the commit's own date
    DATED_BY_PLATFORM, // the time in a learning platform's export
    DATED_BY_MARK,     // only a platform's word that it was late, or on time
    DATED_BY_STAFF,
    DATED_BY_SERVER, // when its last byte arrived
    DATED_BY_COUNT
} DatedBy;

// The work was handed in between these times; both are 0 if nothing was.
typedef struct {
    int64_t earliest, latest;
    DatedBy by;
    int64_t committed; // what the commit claims, or 0
} Dating;

// One version of a student's work, with all that it takes to price it.
typedef struct {
    Dating dating;
    double points; // from the tests; if it is `incomplete`, the most that they could give
    bool incomplete;
    bool absent; // it holds no answer
    int64_t fix; // the decision by which staff mended it, or 0
} Attempt;

// They are kept so that they can be priced again when an extension or another task's late days
// change. They are never exported.
typedef struct {
    VEC(Attempt) list; // newest first; at least one
    size_t chosen;
    int64_t closes, choices; // of the terms under which they were gathered
    int64_t looked;          // if the last fetch failed, when the last one before it worked
} Attempts;

// Which work was graded, and when it came. What is not known is NULL or 0.
typedef struct {
    const char *snapshot, *commit; // the student's own, also where staff have mended it
    const char *fixed_snapshot, *picked;
    const char *work; // a digest of the graded files that the task asks for
    int64_t first_seen, committed;
    int64_t handed_in; // if that is another time than `first_seen`
    bool was_sent;     // to the server
    bool dated;
    DatedBy dated_by;
    int best_of; // the number of attempts, if the best one counts
} Receipt;

typedef struct {
    Result tests;
    Receipt receipt;
    Notes notes; // one of NOTE_LATE among them stands whatever the terms are now
    Attempts attempts;
    Holds doubts; // that came up in choosing the work; a grade is held for those that still matter
} GradedWork;

static inline const char *dated_by_name(DatedBy by) {
    return (const char *const[]){"seen", "commit", "platform", "platform", "staff", "server"}[by];
}

static inline const Attempt *attempts_chosen(const Attempts *attempts) {
    return &attempts->list.items[attempts->chosen];
}

// The one that the tests saw, or NULL.
static inline const char *receipt_graded_snapshot(const Receipt *receipt) {
    return receipt->fixed_snapshot ? receipt->fixed_snapshot : receipt->snapshot;
}

#endif
