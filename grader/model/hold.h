// A reason to doubt a score. A grade that has any is held: it has a figure so far, and no score.
#ifndef MODEL_HOLD_H
#define MODEL_HOLD_H

#include "base/vec.h"

#include <stdint.h>

// docs/holds.md says what each means.
typedef enum {
    // The figure is unfinished, so staff cannot accept it.
    HOLD_UNJUDGED,
    HOLD_UNMARKED,
    HOLD_OUTDATED,
    // Which work counts, and when it came.
    HOLD_STALE,
    HOLD_LATENESS,
    HOLD_AMBIGUOUS,
    HOLD_ANSWER,
    HOLD_FOLDER,
    HOLD_BRANCH,
    HOLD_PLATFORM,
    HOLD_REVEALED,
    // Whose it is.
    HOLD_SHARED,
    HOLD_RENAMED,
    // The task, and staff's own work.
    HOLD_UNVOUCHED,
    HOLD_ADJUSTMENT,
    HOLD_DEDUCTION,
    HOLD_POLICY,
    HOLD_KIND_COUNT
} HoldKind;

typedef struct {
    HoldKind kind;
    const char *text;
    const char *way_out; // NULL in a stored doubt
    int64_t since;       // when the work that is in doubt was first seen; 0 if it is about no work
} Hold;

typedef VEC(Hold) Holds;

// All that a student is told.
#define BEING_CHECKED "The score is being checked by the staff. This is not a zero."

// "lateness"
const char *hold_kind_name(HoldKind kind);
// False if there is none of that name.
bool hold_kind_parse(HoldKind *out, const char *name);

// "the last fetch failed, so older work was graded"
const char *hold_kind_summary(HoldKind kind);
// What staff can do, with a command to paste. A NULL `student` stands for all who have the hold.
const char *hold_way_out(Arena *arena, HoldKind kind, const char *task, const char *student);
// Whether the way out is the same for all who have the hold.
static inline bool hold_has_common_way_out(HoldKind kind) {
    return kind != HOLD_AMBIGUOUS && kind != HOLD_RENAMED;
}

static inline bool hold_is_unfinished(HoldKind kind) {
    return kind <= HOLD_OUTDATED;
}

Hold *holds_add(Holds *holds, Arena *arena, HoldKind kind, const char *format, ...)
    PRINTF_LIKE(4, 5);
// The first of that kind, or NULL.
const Hold *holds_find(const Holds *holds, HoldKind kind);

#endif
