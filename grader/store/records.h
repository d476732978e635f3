// What is kept for good: secret seeds, class lists, every fetch, and staff's picks.
#ifndef STORE_RECORDS_H
#define STORE_RECORDS_H

#include "model/class.h"
#include "model/fetch.h"
#include "store/store.h"

// Made on first use.
bool records_secret(const char **out, Arena *arena, Store *store, const char *task, Error *error);
// For a store that stands in for the one that made the secret.
bool records_set_secret(Store *store, const char *task, const char *secret, Error *error);

bool records_class(Class *out, Arena *arena, Store *store, const char *task, Error *error);
// Stores the class list and begins a new pass, whose number it sets. No history is removed.
bool records_begin_pass(Class *class, Store *store, const char *task, const char *user,
                        Error *error);
bool records_explain_pass(Store *store, int64_t pass, const char *reason, Error *error);

bool records_add_fetch(Store *store, const char *task, const char *student,
                       const FetchRecord *fetch, Error *error);
// Oldest first.
bool records_fetches(FetchRecords *out, Arena *arena, Store *store, const char *task,
                     const char *student, Error *error);
// When the first of the task's fetches that did not fail began; 0 if there is none.
bool records_first_collection(int64_t *out, Store *store, const char *task, Error *error);

// What the clock said when the last fetch of any task was recorded; 0 if there is none.
bool records_last_collection(int64_t *out, Store *store, Error *error);

// A NULL `path` takes the pick back.
bool records_set_pick(Store *store, const char *task, const char *student, const char *path,
                      const char *user, const char *reason, Error *error);

typedef struct {
    int64_t number;   // of the last word on it; 0 if there was none
    const char *path; // NULL for no pick
} Pick;

bool records_pick(Pick *out, Arena *arena, Store *store, const char *task, const char *student,
                  Error *error);

#endif
