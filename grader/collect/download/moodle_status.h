// What a row of Moodle's grading worksheet says of a hand-in.
#ifndef DOWNLOAD_MOODLE_STATUS_H
#define DOWNLOAD_MOODLE_STATUS_H

#include "roster/roster.h"

#include <stdint.h>

typedef enum {
    MOODLE_UNSAID, // no row, no status, or one that cannot be read
    MOODLE_NOTHING,
    MOODLE_DRAFT,
    MOODLE_HANDED_IN,
    MOODLE_REOPENED,
} MoodleState;

// A time is 0 where there is none.
typedef struct {
    MoodleState state;
    bool late; // by Moodle's own due date
    int64_t modified, extension;
    int64_t due;            // which a worksheet has only if some students' dates are overridden
    const char *unreadable; // the status, safe to show, if an extension may hide in it; or NULL
} MoodleStatus;

MoodleStatus moodle_status_read(Arena *arena, const Student *row, const char *zone);

#endif
