// The students whom an assistant marks and answers for.
#ifndef MODEL_DUTY_H
#define MODEL_DUTY_H

#include "base/vec.h"

#include <stdint.h>

typedef struct {
    const char *assistant; // the name that they were invited under
    bool everyone;
    Strings sections, students;
    int64_t time; // 0 if they were never given any
    const char *user, *reason;
} Duty;

typedef VEC(Duty) Duties;

#endif
