// What course.yaml says about marking by hand. It bears on no score.
#ifndef COURSE_MARKING_H
#define COURSE_MARKING_H

#include "course/policy.h"

typedef struct {
    bool is_anonymous;
    Span regrades; // how long after the release a student may ask; zero for never
} MarkingRules;

#define USUAL_MARKING ((MarkingRules){.regrades = {.days = 7}})

// Over what `rules` holds. `node` may be NULL.
bool marking_read(MarkingRules *rules, const struct Node *node, Error *error);

#endif
