// What each task of a course leaves in a repository that several tasks share.
#ifndef COURSE_FOOTPRINT_H
#define COURSE_FOOTPRINT_H

#include "base/json.h"
#include "base/vec.h"

typedef struct {
    const char *task;
    const char *repo;   // its pattern in course.yaml, or ""; tasks with another one share nothing
    Strings folders;    // that task.yaml and course.yaml give it
    Strings answers;    // the last steps of its submit names
    Strings companions; // patterns for the names of files beside those: `also`, and its scaffold's
} Footprint;
typedef VEC(Footprint) Footprints;

struct Course;

// A task whose files have a fault is known by what can be read of them, so that it stops no other.
Footprints footprints_read(Arena *arena, const struct Course *course);
// For a worker whose copy of the course has only one task.
json_t *footprints_to_json(const Footprints *footprints);
Footprints footprints_from_json(Arena *arena, const json_t *list);

#endif
