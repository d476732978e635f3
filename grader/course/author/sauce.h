// A task from the text of its page in SAUCE.
#ifndef AUTHOR_SAUCE_H
#define AUTHOR_SAUCE_H

#include "author/sketch.h"

typedef struct {
    const char *path;
    const char *language; // NULL to tell it from the head and the foot
    Counts counts;
} SauceOrder;

// As ISO text; NULL where the page has none that can be read.
typedef struct {
    const char *start, *end;
} SauceTimes;

// What the page cannot tell goes into the draft's notes.
bool draft_from_sauce(Draft *draft, SauceTimes *times, const SauceOrder *order, Error *error);

#endif
