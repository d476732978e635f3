#include "assess/assess_all.h"

#include "schedule/queue.h"

#include <stdlib.h>

typedef struct {
    const AssessmentSource *source;
    Assessment **items; // by tag; NULL before a hand-in's first step and after its last
} Assessments;

static void discard(Assessment **assessment) {
    if (*assessment)
        assessment_dispose(*assessment);
    free(*assessment);
    *assessment = NULL;
}

static void assessments_dispose(Assessments *assessments) {
    for (size_t tag = 0; tag < assessments->source->count; tag++)
        discard(&assessments->items[tag]);
    free(assessments->items);
}

static bool prepare(Assessment **out, const AssessmentSource *source, size_t tag, Error *error) {
    *out = xalloc(sizeof **out);
    (*out)->tag = tag;
    return source->prepare(*out, source->context, error);
}

static StepOutcome step(Queue *queue, void *context, size_t tag, Error *error) {
    const Assessments *assessments = context;
    const AssessmentSource *source = assessments->source;
    Assessment **assessment = &assessments->items[tag];
    if (!*assessment && !prepare(assessment, source, tag, error))
        return STEP_FAILED;
    assessment_advance(*assessment, &queue->scheduler);
    if (!(*assessment)->done)
        return STEP_WAITS;
    bool finished = source->finish(*assessment, source->context, error);
    discard(assessment);
    return finished ? STEP_DONE : STEP_FAILED;
}

bool assess_all(Runner *runner, const AssessmentSource *source, const ProgressSink *sink,
                Error *error) {
    SCOPED(assessments_dispose)
    Assessments assessments = {source, xalloc(source->count * sizeof(Assessment *))};
    SCOPED(queue_dispose) Queue queue;
    queue_init(&queue, runner, NULL);
    queue.scheduler.defers_commit = true;
    for (size_t tag = 0; tag < source->count; tag++)
        queue_add(&queue, (Asker){.step = step, .context = &assessments, .index = tag});
    return queue_drain(&queue, sink, error);
}
