// A policy as it is kept with each pass, so that grades change only when `grade` is run.
#ifndef STORE_POLICIES_H
#define STORE_POLICIES_H

#include "course/course.h"
#include "store/store.h"

bool policy_store(Store *store, int64_t pass, const Policy *policy, Error *error);
// That of the task's last `grade`; one without dates or rules if there is none.
bool policy_recall(Policy *out, Arena *arena, Store *store, const Course *course, const char *task,
                   Error *error);

// The last one that was not blank, if there is one.
bool policy_recall_last_set(Policy *out, Arena *arena, Store *store, const Course *course,
                            const char *task, Error *error);

typedef enum { POLICY_SAME, POLICY_CHANGES_DATES, POLICY_CHANGES_SCORES } PolicyChange;

// What course.yaml says now, against what was stored.
bool policy_compare(PolicyChange *out, Store *store, const Course *course, const char *task,
                    Error *error);

#endif
