// How much of the server one student or team may use for a task.
#ifndef COURSE_QUOTA_H
#define COURSE_QUOTA_H

#include "base/error.h"

#include <stdint.h>

typedef enum { RATION_TRIALS, RATION_HAND_INS, RATION_GPU_MINUTES, RATION_COUNT } RationKind;

typedef struct {
    bool is_set;
    double amount;
    int64_t per; // seconds, looking back from now; 0 for the whole task
} Ration;

typedef struct {
    Ration rations[RATION_COUNT];
} Quota;

struct Node;
// Reads the node of `quota`, over what `quota` holds.
bool quota_read(Quota *quota, const struct Node *node, Error *error);
// "hand-ins"
const char *ration_noun(RationKind kind);

#endif
