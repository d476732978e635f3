// What is kept about the server itself: its address, its faults, and when it was down.
#ifndef STORE_SERVING_H
#define STORE_SERVING_H

#include "model/submission.h"
#include "store/store.h"

typedef enum {
    SERVING_URL,     // at which people reach it; set once the course has been served
    SERVING_FAULT,   // in the course's files, for staff
    SERVING_CLUSTER, // what is amiss there, for staff
    // Of the learning platform:
    SERVING_PLATFORM,         // the course there that all else is about
    SERVING_MEMBERS_URL,      // as the last launch gave it
    SERVING_COLUMNS_URL,      // likewise
    SERVING_LISTS_WANTED,     // changes when they should be read now
    SERVING_PLATFORM_TROUBLE, // in reading them, for staff
    SERVING_PROVIDERS_STAFF,  // whom course.yaml last named under `oidc`
} ServingFact;

// A NULL `value` removes it.
bool serving_set(Store *store, ServingFact fact, const char *value, Error *error);
// NULL if it is not set.
bool serving_get(const char **out, Arena *arena, Store *store, ServingFact fact, Error *error);

// Notes that the server takes hand-ins at this time. It needs no lock and no free space.
bool serving_beat(const Store *store, int64_t time, Error *error);
// 0 if there was none.
int64_t serving_last_beat(const Store *store);
bool serving_add_outage(Store *store, Outage outage, Error *error);
// Those that have ended, oldest first.
bool serving_outages(Outages *out, Arena *arena, Store *store, Error *error);

// Whether a server has run, and none does now.
bool serving_is_down(Outage *so_far, const Store *store);

#endif
