#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>

// Seconds on a clock that never jumps, for measuring and for deadlines.
double clock_seconds(void);
// Seconds since 1970, for records.
int64_t clock_unix_time(void);
void clock_sleep(double seconds);

#endif
