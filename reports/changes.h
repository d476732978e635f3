// How a class's results would differ from the stored ones.
#ifndef REPORTS_CHANGES_H
#define REPORTS_CHANGES_H

#include "reports/terminal.h"

typedef enum {
    CHANGE_UP,
    CHANGE_DOWN,
    CHANGE_SCORED,   // there was no score, and would be one
    CHANGE_UNSCORED, // the other way round
    CHANGE_OTHER,    // the same score, with another verdict or lateness
    CHANGE_NONE,
    CHANGE_COUNT
} ChangeKind;

typedef struct {
    ChangeKind kind;
    const char *id, *name, *who, *before, *after;
} Change;

typedef struct {
    Arena *arena;
    Change *students; // in the roster's order
    size_t count;
    size_t unfinished; // whose new score would be incomplete or stale
} Changes;

// "up"
const char *change_kind_words(ChangeKind kind);
Changes changes_start(Arena *arena, size_t students);

void changes_set(Changes *changes, size_t student, const Grade *before, const Grade *after);
void changes_write(const Terminal *terminal, const Changes *changes);

#endif
