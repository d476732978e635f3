// What happened to one student's work, for reading.
#ifndef STORE_HISTORY_H
#define STORE_HISTORY_H

#include "model/event.h"
#include "store/store.h"

// Oldest first.
bool history_of(History *out, Arena *arena, Store *store, const char *task, const char *student,
                Error *error);

// When the task's last `grade` began, and who ran it.
bool history_last_pass(int64_t *time, const char **user, Arena *arena, Store *store,
                       const char *task, Error *error);

#endif
