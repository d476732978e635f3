// What a release would open, and what speaks against it.
#ifndef RELEASE_READINESS_H
#define RELEASE_READINESS_H

#include "course/task.h"
#include "release/address.h"

typedef enum {
    DOUBT_OPEN,
    DOUBT_OUTDATED,
    DOUBT_STALE,
    DOUBT_PROVISIONAL,
    DOUBT_CAN_HAND_IN, // and the hidden tests would be new to them
    DOUBT_COUNT
} Doubt;

typedef struct {
    Strings hidden, result_only; // the tests' names
    Strings doubts[DOUBT_COUNT]; // the recipients of whom each holds, safe to show
    Strings others_can_hand_in;  // who are no recipients, but may have friends who are
    size_t recipients, released; // and how many of them have the hidden tests already
    const char **standings;      // by member: "5/10 wrong answer"
    bool never_closes;           // so work that comes after the release would count in full
    bool policy_changed;
} Readiness;

// `opening`: the hidden tests are to be shown.
bool readiness_check(Readiness *out, Store *store, const Task *task, const Recipients *recipients,
                     bool opening, Error *error);
bool readiness_is_clear(const Readiness *readiness);

#endif
