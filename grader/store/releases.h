// Whether staff have opened a task's hidden tests to its students.
#ifndef STORE_RELEASES_H
#define STORE_RELEASES_H

#include "store/store.h"

// The last word counts, so a release can be taken back. None is removed.
bool releases_set(Store *store, const char *task, bool released, const char *user, Error *error);
// When the task was released; 0 if it is not.
bool releases_time(int64_t *out, Store *store, const char *task, Error *error);

#endif
