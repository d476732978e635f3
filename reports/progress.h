// How far the work is, and how long it will still take.
#ifndef REPORTS_PROGRESS_H
#define REPORTS_PROGRESS_H

#include "reports/terminal.h"

// On a terminal it is one line that is rewritten; elsewhere, a new line now and then.
typedef struct {
    Terminal terminal;
    const char *activity;
    double shown;
    // Work that was on record is over at once, and says nothing of the pace of the rest.
    double paced_from;
    size_t paced_done;
    double advanced; // when `done` last rose
    size_t done;
    int width; // of what is on the screen
} ProgressLine;

ProgressLine progress_line_start(FILE *stream, const char *activity);
void progress_line_update(ProgressLine *line, size_t done, size_t total, bool working);
void progress_line_dispose(ProgressLine *line);

#endif
