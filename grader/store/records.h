// What is kept for good: secret seeds, class lists, every fetch, staff's picks, and results.
#ifndef STORE_RECORDS_H
#define STORE_RECORDS_H

#include "store/store.h"

// Made on first use.
bool records_secret(const char **out, Arena *arena, Store *store, const char *task, Error *error);

typedef struct {
    const char *id, *name, *repo, *folder;
} Member;

typedef struct {
    const char *roster_path; // NULL if the task was never graded
    int64_t pass;            // counts the calls of `grade`
    VEC(Member) members;     // in the roster's order
} Class;

bool records_class(Class *out, Arena *arena, Store *store, const char *task, Error *error);
// Stores the class list and begins a new pass, whose number it sets. No history is removed.
bool records_begin_pass(Class *class, Store *store, const char *task, Error *error);

typedef struct {
    const char *location;
    int64_t time;
    const char *outcome; // ok, empty, refused or failed
    const char *message, *snapshot, *commit;
    int64_t commit_time;
} FetchRecord;

typedef VEC(FetchRecord) FetchRecords;

bool records_add_fetch(Store *store, const char *task, const char *student,
                       const FetchRecord *fetch, Error *error);
// Oldest first.
bool records_fetches(FetchRecords *out, Arena *arena, Store *store, const char *task,
                     const char *student, Error *error);

// A NULL `path` takes the pick back.
bool records_set_pick(Store *store, const char *task, const char *student, const char *path,
                      Error *error);
// `*out` is NULL if there is none.
bool records_pick(const char **out, Arena *arena, Store *store, const char *task,
                  const char *student, Error *error);

bool records_put_result(Store *store, const char *task, const char *student, int64_t pass,
                        const json_t *result, Error *error);
// `*out` is NULL if there is none; `*pass` is the one that made it.
bool records_result(json_t **out, int64_t *pass, Store *store, const char *task,
                    const char *student, Error *error);

#endif
