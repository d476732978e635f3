// One plain line for each event.
#ifndef APP_WATCH_LOG_H
#define APP_WATCH_LOG_H

#include "app/watch/state.h"

// "2026-10-31 20:00:00 EDT TASK: TEXT". Untrusted text may be passed as it is.
void log_event(const Watched *watched, const char *format, ...) PRINTF_LIKE(2, 3);
// Logs a fault unless it is `*last`, which it becomes.
void log_fault(char **last, const Watched *watched, const char *consequence, const char *fault);
const char *log_time(Arena *arena, const Watched *watched, int64_t time);

// Seconds since 1970, with their fraction.
double wall_clock(void);

#endif
