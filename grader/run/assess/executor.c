#include "assess/executor.h"

#include "assess/attempt.h"

typedef struct {
    Plan *plan;
    const Batch *batch;
} LocalWork;

static bool prepare(Assessment *assessment, void *context, Error *error) {
    (void)error;
    const LocalWork *work = context;
    const Submission *submission = &work->batch->items[assessment->tag];
    assessment->plan = work->plan;
    assessment->scope = SCOPE_COURSE;
    attempt_splice(assessment, work->plan->runner->stores[SCOPE_COURSE].objects,
                   &submission->snapshot, submission->within);
    return true;
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    const Batch *batch = ((const LocalWork *)context)->batch;
    return batch->take(assessment->tag, assessment->result, batch->context, error);
}

bool executor_local(Plan *plan, const Batch *batch, const ProgressSink *sink, Error *error) {
    Intake intake = {batch->count, prepare, finish, &(LocalWork){plan, batch}};
    return queue_work_off(plan->runner, &intake, sink, error);
}
