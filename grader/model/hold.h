// A reason to doubt a score. A grade that has any is held: it has a figure so far, and no score.
#ifndef MODEL_HOLD_H
#define MODEL_HOLD_H

#include "base/vec.h"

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
    HOLD_POLICY,
    HOLD_KIND_COUNT
} HoldKind;

typedef struct {
    HoldKind kind;
    const char *text;    // for staff
    const char *way_out; // NULL in a stored doubt that has its kind's usual one
} Hold;

typedef VEC(Hold) Holds;

// "lateness"
const char *hold_kind_name(HoldKind kind);
// False if there is none of that name.
bool hold_kind_parse(HoldKind *out, const char *name);

static inline bool hold_is_unfinished(HoldKind kind) {
    return kind <= HOLD_OUTDATED;
}

Hold *holds_add(Holds *holds, Arena *arena, HoldKind kind, const char *format, ...)
    PRINTF_LIKE(4, 5);
// The first of that kind, or NULL.
const Hold *holds_find(const Holds *holds, HoldKind kind);

#endif
