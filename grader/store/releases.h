// Whether staff have revealed a task's hidden tests to its students.
#ifndef STORE_RELEASES_H
#define STORE_RELEASES_H

#include "model/fetch.h"
#include "model/release.h"
#include "store/store.h"

// A NULL `student` is the whole class. The last word counts, so a release can be taken back. None
// is removed.
bool releases_set(Store *store, const char *task, const char *student, bool released,
                  const char *user, const char *reason, Error *error);
// When the task was released to the student, alone or with the class; 0 if it is not.
bool releases_time(int64_t *out, Store *store, const char *task, const char *student, Error *error);

// The first release to the student or their team, even if it was taken back.
bool releases_first(Reveal *out, Store *store, const char *task, const char *student, Error *error);
// Newest first.
bool releases_list(ReleaseRecords *out, Arena *arena, Store *store, const char *task, Error *error);

#endif
