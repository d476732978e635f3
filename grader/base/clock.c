#include "base/clock.h"

#include <time.h>

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int64_t clock_unix_time(void) {
    return time(NULL);
}

void clock_sleep(double seconds) {
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

const char *clock_iso_text(Arena *arena, int64_t time) {
    char text[32];
    struct tm fields;
    bool known = time && gmtime_r(&(time_t){time}, &fields) &&
                 strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    return known ? arena_strdup(arena, text) : NULL;
}
