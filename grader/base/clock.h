#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include "base/memory.h"

#include <stdint.h>

// Seconds on a clock that never jumps, for measuring and for deadlines.
double clock_seconds(void);
// Seconds since 1970, for records.
int64_t clock_unix_time(void);
void clock_sleep(double seconds);
// "2026-10-31T23:59:00Z", from seconds since 1970; NULL for 0.
const char *clock_iso_text(Arena *arena, int64_t time);

#endif
