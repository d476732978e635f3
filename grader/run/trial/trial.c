#include "trial/trial.h"

#include "assess/assessment.h"
#include "collect/collect.h"

typedef struct {
    Assessment *read;
    Grade *grade;
    Arena *arena;
} Exchange;

void trial_read(Assessment *out, const Trial *trial) {
    const Runner *runner = trial->plan->runner;
    *out = (Assessment){.plan = trial->plan,
                        .scope = SCOPE_CALL,
                        .is_reference = trial->is_reference,
                        .shows_output = trial->shows_output,
                        .selected = trial->selected};
    FetchRequest request = collect_request(runner, SCOPE_CALL, trial->location);
    request.prefer_work_tree = true;
    request.branch = course_whereabouts(runner->course, trial->plan->task->name).branch;
    request.retries = true;
    Fetch fetch = source_fetch(&out->arena, &request);
    out->commit = fetch.commit;
    if (fetch.outcome == FETCH_OK) {
        assessment_splice(out, request.objects, &fetch.snapshot, trial->within);
        return;
    }
    Verdict verdict = fetch.outcome == FETCH_FAILED ? VERDICT_INTERNAL_ERROR : VERDICT_MISSING;
    Ruling ruling = ruling_of(&out->arena, verdict, "%s", fetch.message);
    assessment_settle(out, &ruling);
}

static bool prepare(Assessment *assessment, void *context, Error *error) {
    (void)error;
    Exchange *exchange = context;
    *assessment = *exchange->read;
    *exchange->read = (Assessment){0};
    return true;
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    (void)error;
    const Exchange *exchange = context;
    Result tests = result_copy(exchange->arena, &assessment->result);
    *exchange->grade = grade_of_trial(&tests);
    if (assessment->commit)
        exchange->grade->receipt.commit = arena_strdup(exchange->arena, assessment->commit);
    return true;
}

bool trial_grade(Grade *out, Arena *arena, Assessment *read, const ProgressSink *sink,
                 Error *error) {
    Exchange exchange = {read, out, arena};
    return assess_all(read->plan->runner, &(AssessmentSource){1, prepare, finish, &exchange}, sink,
                      error);
}

bool trial_run(Grade *out, Arena *arena, const Trial *trial, const ProgressSink *sink,
               Error *error) {
    SCOPED(assessment_dispose) Assessment read;
    trial_read(&read, trial);
    return trial_grade(out, arena, &read, sink, error);
}
