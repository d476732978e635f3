// All that work has to tell whoever asked for it, apart from its outcome. Only a front end prints.
#ifndef BASE_NOTICES_H
#define BASE_NOTICES_H

#include "base/progress.h"

typedef struct {
    void (*notice)(const char *text, void *context); // untrusted text, perhaps of several lines
    void (*event)(const char *line, void *context);  // for the log of a long-running action
    // "grading", or NULL when that is over. `progress` may be NULL.
    void (*activity)(const char *name, void *context);
    void (*progress)(const Progress *progress, void *context);
    void *context;
} Notices;

void notify(const Notices *notices, const char *format, ...) PRINTF_LIKE(2, 3);

// A stretch of work whose progress is shown.
typedef struct {
    const Notices *notices;
    ProgressSink sink;
} Activity;

Activity activity_begin(const Notices *notices, const char *name);
void activity_end(Activity *activity);

#endif
