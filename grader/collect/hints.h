// A hint asks whoever watches a repository to look at it now. It says nothing of what is there, or
// since when. Each is an empty file, so repeated ones are one, and they outlast either process.
#ifndef COLLECT_HINTS_H
#define COLLECT_HINTS_H

#include "store/store.h"

bool hints_leave(const Store *store, const char *task, const char *location, Error *error);

typedef struct {
    Strings names;
} Hints;

// Removes those that it gives.
Hints hints_take(Arena *arena, const Store *store, const char *task);
bool hints_name(const Hints *hints, const char *location);

#endif
