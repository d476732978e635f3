// One call that revealed a task's hidden tests, or hid them again.
#ifndef MODEL_RELEASE_H
#define MODEL_RELEASE_H

#include "base/vec.h"

#include <stdint.h>

typedef struct {
    int64_t time;
    const char *user;
    const char *reason; // or NULL
    bool revealed;
    size_t students; // 0 for the whole class
} ReleaseRecord;

typedef VEC(ReleaseRecord) ReleaseRecords;

#endif
