#include "reports/progress.h"

#include "base/clock.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

static const double TERMINAL_INTERVAL = 0.1, LOG_INTERVAL = 5;

ProgressLine progress_line_start(FILE *stream, const char *activity) {
    double now = clock_seconds();
    return (ProgressLine){
        .terminal = terminal_of(stream), .activity = activity, .shown = now, .paced_from = now};
}

// It counts down while nothing is finished. Work that is overdue has no estimate.
static double seconds_left(const ProgressLine *line, size_t total, double now) {
    if (line->done <= line->paced_done)
        return 0;
    double pace = (line->advanced - line->paced_from) / (double)(line->done - line->paced_done);
    double left = pace * (double)(total - line->done) - (now - line->advanced);
    return left > -1 ? fmax(1, ceil(left)) : 0;
}

void progress_line_update(ProgressLine *line, size_t done, size_t total, bool working) {
    double now = clock_seconds();
    bool interactive = line->terminal.interactive;
    if (!working) {
        line->paced_from = now;
        line->paced_done = done;
    }
    if (done != line->done) {
        line->advanced = now;
        line->done = done;
    }
    if (done == total || now - line->shown < (interactive ? TERMINAL_INTERVAL : LOG_INTERVAL))
        return;
    SCOPED(arena_dispose) Arena arena = {0};
    double seconds = seconds_left(line, total, now);
    const char *left =
        seconds > 0 ? arena_format(&arena, ", about %s left", format_duration(&arena, seconds))
                    : "";
    const char *text = arena_format(&arena, "%s: %zu of %zu%s", line->activity, done, total, left);
    if (interactive) {
        fprintf(line->terminal.stream, "\r%-*s\r", line->width, text);
        line->width = (int)strlen(text);
    } else {
        fprintf(line->terminal.stream, "%s\n", text);
    }
    fflush(line->terminal.stream);
    line->shown = now;
}

void progress_line_dispose(ProgressLine *line) {
    if (line->width)
        fprintf(line->terminal.stream, "\r%*s\r", line->width, "");
    line->width = 0;
}
