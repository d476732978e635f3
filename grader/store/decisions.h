// What staff have decided about a student's task. None is ever changed: a later one takes it back.
#ifndef STORE_DECISIONS_H
#define STORE_DECISIONS_H

#include "store/store.h"

typedef enum {
    DECISION_EXTENSION,  // `date` is the new due time; `item` is how much later, if so given
    DECISION_DATE,       // the work in `snapshot` was handed in at `date`
    DECISION_FIX,        // `fixed` is graded in place of `snapshot`, less `points`
    DECISION_MARK,       // `points` for the rubric's `item`, given on `snapshot`
    DECISION_ADJUSTMENT, // `points` more, or fewer
    DECISION_SCORE,      // `points` in all, whatever came before
    DECISION_EXCUSAL,
    DECISION_UNDO, // takes back the one that it `undoes`
    DECISION_COUNT,
} DecisionKind;

typedef struct {
    int64_t number, time;
    const char *student, *user, *reason;
    DecisionKind kind;
    const char *item, *snapshot, *fixed;
    double points;
    int64_t date, undoes;
    bool undone; // set when it is read
} Decision;

typedef VEC(Decision) Decisions;

// Those about a hand-in hold for the whole team that shares it; the others for one student.
bool decision_is_shared(DecisionKind kind);

// Sets the number and the time, and the user unless there is one.
bool decisions_add(Decision *decision, Arena *arena, Store *store, const char *task, Error *error);
// A student's own and those shared with their team, oldest first. With no `student`, the task's.
bool decisions_of(Decisions *out, Arena *arena, Store *store, const char *task, const char *student,
                  Error *error);

#endif
