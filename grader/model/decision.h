// What staff have decided about a student's task. None is ever changed: a later one takes it back.
#ifndef MODEL_DECISION_H
#define MODEL_DECISION_H

#include "base/vec.h"

#include <stdint.h>

typedef enum {
    DECISION_EXTENSION,  // `date` is the new due time; `item` is how much later, if so given
    DECISION_DATE,       // the work in `snapshot` was handed in at `date`
    DECISION_FIX,        // `fixed` is graded in place of `snapshot`, less `points`
    DECISION_COMMENT,    // `reason` at `place` in `snapshot`, less `points` of `item`
    DECISION_MARK,       // `points` for the rubric's `item`, given on `snapshot` in sheet `fixed`
    DECISION_ADJUSTMENT, // `points` more, or fewer
    DECISION_SCORE,      // `points` in all, whatever came before
    DECISION_EXCUSAL,
    DECISION_SETTLEMENT, // accepts the holds of the kind `item` on work seen up to `date`; `fixed`
                         // is "commit" or "seen" if that date counts
    DECISION_DEDUCTION,  // of no student: a reusable comment `fixed`, or an edit of one
    DECISION_UNDO,       // takes back the one that it `undoes`
    DECISION_COUNT,
} DecisionKind;

typedef struct {
    int64_t number, time;
    const char *student, *user, *reason;
    DecisionKind kind;
    const char *item, *snapshot, *fixed;
    double points;
    int64_t date, undoes;
    const char *account; // that recorded it, if `user` is another name; else NULL
    double basis;        // what the tests gave when an adjustment or a settlement was made
    // The number of the first settlement that was made with this one, or of the deduction that it
    // uses or edits; else its own. Taking that one back takes this back too.
    int64_t batch;
    const char *place, *quote; // of a comment: "answer.c:12", and that line; or NULL
    const char *work;          // of the receipt that a comment or a settlement was made on
    bool undone;               // set when it is read
} Decision;

typedef VEC(Decision) Decisions;

// The `student` of a deduction.
#define NO_STUDENT ""

// Those about a hand-in hold for the whole team that shares it; the others for one student.
static inline bool decision_is_shared(DecisionKind kind) {
    return kind <= DECISION_MARK;
}

#endif
