#include "assess/queue.h"

#include "schedule/queue.h"

#include <stdlib.h>

typedef struct {
    const Intake *intake;
    Assessment **items; // by tag; NULL before a hand-in's first step and after its last
} Assessments;

static void discard(Assessment **assessment) {
    if (*assessment)
        assessment_dispose(*assessment);
    free(*assessment);
    *assessment = NULL;
}

static void assessments_dispose(Assessments *assessments) {
    for (size_t tag = 0; tag < assessments->intake->count; tag++)
        discard(&assessments->items[tag]);
    free(assessments->items);
}

static bool prepare(Assessment **out, const Intake *intake, size_t tag, Error *error) {
    *out = xalloc(sizeof **out);
    (*out)->tag = tag;
    return intake->prepare(*out, intake->context, error);
}

static StepOutcome step(Queue *queue, void *context, size_t tag, Error *error) {
    const Assessments *assessments = context;
    const Intake *intake = assessments->intake;
    Assessment **assessment = &assessments->items[tag];
    if (!*assessment && !prepare(assessment, intake, tag, error))
        return STEP_FAILED;
    assessment_advance(*assessment, &queue->scheduler);
    if (!(*assessment)->done)
        return STEP_WAITS;
    bool finished = intake->finish(*assessment, intake->context, error);
    discard(assessment);
    return finished ? STEP_DONE : STEP_FAILED;
}

bool queue_work_off(Runner *runner, const Intake *intake, const ProgressSink *sink, Error *error) {
    SCOPED(assessments_dispose)
    Assessments assessments = {intake, xalloc(intake->count * sizeof(Assessment *))};
    SCOPED(queue_dispose) Queue queue;
    queue_init(&queue, runner, NULL);
    queue.scheduler.defers_commit = true;
    for (size_t tag = 0; tag < intake->count; tag++)
        queue_add(&queue, (Asker){step, &assessments, tag});
    return queue_drain(&queue, sink, error);
}
