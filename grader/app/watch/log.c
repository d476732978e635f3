#include "app/watch/log.h"

#include "base/text.h"
#include "base/units.h"

#include <time.h>

double wall_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

const char *log_time(Arena *arena, const Watched *watched, int64_t time) {
    return course_format_time(arena, watched->reading.task->course, time);
}

void log_event(const Watched *watched, const char *format, ...) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(buf_dispose) Buf line = {0};
    buf_format(&text, "%s %s: ", log_time(&arena, watched, (int64_t)wall_clock()), watched->name);
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    text_escape_line(&line, buf_bytes(&text), 8 * KIB);
    watched->notices->event(buf_text(&line), watched->notices->context);
}

void log_fault(char **last, const Watched *watched, const char *consequence, const char *fault) {
    if (string_equal(*last, fault))
        return;
    string_dispose(last);
    *last = xstrdup(fault);
    log_event(watched, "%s: %s", consequence, fault);
}
