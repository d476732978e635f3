// What all pages of a task share, read once.
#ifndef PAGES_EDITION_H
#define PAGES_EDITION_H

#include "course/task.h"
#include "html/page.h"
#include "store/records.h"

typedef struct {
    Arena arena;
    Store *store;
    const Task *task;
    Class class;
    Theme theme;
    Html statement;
    bool released; // to the whole class
    // Whether students' pages show hidden tests. It may be set before a dossier is opened.
    enum { HIDDEN_AS_RELEASED, HIDDEN_OPEN, HIDDEN_CLOSED } hidden;
    int64_t graded;
    const char *secret;
} Edition;

// The task must have been graded.
bool edition_open(Edition *out, Store *store, const Task *task, Error *error);
void edition_dispose(Edition *edition);

// "Amber Heron 7K3Q": a student's or their team's, for good, and no clue without the secret.
const char *edition_alias(Arena *arena, const Edition *edition, const Member *member);

#endif
