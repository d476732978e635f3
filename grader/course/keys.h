// The keys of each part of the three course files. Private to this module.
#ifndef COURSE_KEYS_H
#define COURSE_KEYS_H

#include "course/document.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

// In the order in which a misplaced key's home is looked for.
typedef enum {
    SECTION_TASK,
    SECTION_TEST,
    SECTION_EXPECTATION,
    SECTION_COURSE,
    SECTION_SCHEDULE,
    SECTION_BUILD,
    SECTION_TRAFFIC,
    SECTION_SPEED,
    SECTION_GIT,
    SECTION_GPUS,
    SECTION_LATE,
    SECTION_DEFAULTS,
    SECTION_SLURM,
    SECTION_OIDC,
    SECTION_LTI,
} Section;

// As node_check_keys, and says where a key of another section belongs.
bool check_section(const Node *node, Section section, Error *error);

#endif
