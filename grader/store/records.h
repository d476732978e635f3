// What is kept for good: secret seeds, class lists, every fetch, and staff's picks.
#ifndef STORE_RECORDS_H
#define STORE_RECORDS_H

#include "store/store.h"

// The account that runs pargrade.
const char *records_user(Arena *arena);

// Made on first use.
bool records_secret(const char **out, Arena *arena, Store *store, const char *task, Error *error);
// For a store that stands in for the one that made the secret.
bool records_set_secret(Store *store, const char *task, const char *secret, Error *error);

typedef struct {
    const char *id, *name, *folder;
    // As the roster has it, so that it holds when the course moves, and without any password.
    const char *location;
    const char *repo; // what to fetch; it is not stored
    const char *team; // NULL for a student who works alone
} Member;

// Where in a hand-in the answer is: the pick, else the roster's folder, else NULL.
static inline const char *member_within(const Member *member, const char *picked) {
    return picked || !member->folder[0] ? picked : member->folder;
}

typedef struct {
    const char *roster_path; // absolute; NULL if the task was never graded
    const char *course_path; // where the course lay then
    int64_t pass;            // the number of the last call of `grade`
    VEC(Member) members;     // in the roster's order
} Class;

bool records_class(Class *out, Arena *arena, Store *store, const char *task, Error *error);
// Stores the class list and begins a new pass, whose number it sets. No history is removed.
bool records_begin_pass(Class *class, Store *store, const char *task, Error *error);

typedef struct {
    const char *location;
    int64_t time;        // when it began
    const char *outcome; // ok, empty, refused or failed
    const char *message, *snapshot, *commit;
    int64_t commit_time;
    int64_t last_time;     // of the last poll that found the same; 0 if there was none
    int64_t handed_in;     // the time in a learning platform's export; 0 if there is none
    const char *marked;    // a platform's word without a time: "late", "on_time" or NULL
    int64_t pass;          // that is to grade it; 0 for a preview's
    int64_t number;        // set when it is read
    int64_t previous_look; // of a watch, if that was shortly before; else 0
} FetchRecord;

static inline int64_t fetch_last_look(const FetchRecord *fetch) {
    return fetch->last_time > fetch->time ? fetch->last_time : fetch->time;
}

typedef VEC(FetchRecord) FetchRecords;

bool records_add_fetch(Store *store, const char *task, const char *student,
                       const FetchRecord *fetch, Error *error);
// Oldest first.
bool records_fetches(FetchRecords *out, Arena *arena, Store *store, const char *task,
                     const char *student, Error *error);
// When the first of the task's fetches that did not fail began; 0 if there is none.
bool records_first_collection(int64_t *out, Store *store, const char *task, Error *error);

// A NULL `path` takes the pick back.
bool records_set_pick(Store *store, const char *task, const char *student, const char *path,
                      Error *error);

typedef struct {
    int64_t number;   // of the last word on it; 0 if there was none
    const char *path; // NULL for no pick
} Pick;

bool records_pick(Pick *out, Arena *arena, Store *store, const char *task, const char *student,
                  Error *error);

#endif
