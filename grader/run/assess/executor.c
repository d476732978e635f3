#include "assess/executor.h"

#include "assess/assessment.h"

typedef struct {
    Plan *plan;
    const Batch *batch;
} LocalWork;

static bool prepare(Assessment *assessment, void *context, Error *error) {
    (void)error;
    const LocalWork *work = context;
    const HandIn *hand_in = &work->batch->items[assessment->tag];
    assessment->plan = work->plan;
    assessment->scope = SCOPE_COURSE;
    assessment_splice(assessment, work->plan->runner->stores[SCOPE_COURSE].objects,
                      &hand_in->snapshot, hand_in->within);
    return true;
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    const Batch *batch = ((const LocalWork *)context)->batch;
    return batch->take(assessment->tag, &assessment->result, batch->context, error);
}

bool executor_local(Plan *plan, const Batch *batch, const ProgressSink *sink, Error *error) {
    AssessmentSource source = {batch->count, prepare, finish, &(LocalWork){plan, batch}};
    return assess_all(plan->runner, &source, sink, error);
}
