// Regrade requests. Posts are only ever added.
#ifndef STORE_REQUESTS_H
#define STORE_REQUESTS_H

#include "model/request.h"
#include "store/store.h"

// Begins the request if its number is 0, and sets that.
bool requests_add_post(Request *request, Store *store, const Post *post, Error *error);
// Oldest first. A NULL `student` and a `number` of 0 each stand for all.
bool requests_of(Requests *out, Arena *arena, Store *store, const char *task, const char *student,
                 int64_t number, Error *error);

typedef struct {
    int64_t post; // 0 if none is waiting
    const char *task, *student;
} WantedReplay;

bool requests_next_replay(WantedReplay *out, Arena *arena, Store *store, Error *error);
bool requests_end_replay(Store *store, int64_t post, const char *text, Error *error);

#endif
