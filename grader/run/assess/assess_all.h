// Keeps the machine busy with hand-ins until all are graded.
#ifndef ASSESS_ASSESS_ALL_H
#define ASSESS_ASSESS_ALL_H

#include "assess/assessment.h"
#include "base/progress.h"

typedef struct {
    size_t count;
    // Fills in hand-in number `assessment->tag`. False, here or in `finish`, ends the work.
    bool (*prepare)(Assessment *assessment, void *context, Error *error);
    bool (*finish)(const Assessment *assessment, void *context, Error *error);
    void *context;
} AssessmentSource;

// False if a store failed or the user interrupted; what was done until then is kept.
bool assess_all(Runner *runner, const AssessmentSource *source, const ProgressSink *sink,
                Error *error);

#endif
