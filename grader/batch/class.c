#include "batch/class.h"

#include "batch/attempt.h"
#include "judge/result.h"

typedef struct {
    Plan *plan;
    const Class *class;
} Grading;

static bool prepare(Assessment *assessment, void *context, Error *error) {
    const Grading *grading = context;
    assessment->plan = grading->plan;
    assessment->scope = SCOPE_COURSE;
    return attempt_prepare(assessment, &grading->class->members.items[assessment->tag], error);
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    const Grading *grading = context;
    Store *store = &grading->plan->workshop->stores[SCOPE_COURSE];
    return store_begin(store, error) &&
           records_put_result(store, grading->plan->task->name,
                              grading->class->members.items[assessment->tag].id,
                              grading->class->pass, assessment->result, error);
}

bool class_grade(Plan *plan, const Class *class, const ProgressSink *sink, Error *error) {
    Grading grading = {plan, class};
    Intake intake = {class->members.count, prepare, finish, &grading};
    return queue_work_off(plan->workshop, &intake, sink, error);
}

bool class_result(json_t **out, Store *store, const Task *task, const Class *class,
                  const Member *member, Error *error) {
    SCOPED(json_dispose) json_t *stored = NULL;
    SCOPED(arena_dispose) Arena arena = {0};
    int64_t pass;
    if (!records_result(&stored, &pass, store, task->name, member->id, error))
        return false;
    *out = json_object();
    json_put_text(*out, "id", member->id);
    json_put_text(*out, "name", member->name);
    json_put_text(*out, "commit", NULL);
    json_put_bool(*out, "late", false);
    json_put_bool(*out, "stale", false);
    json_put_bool(*out, "outdated", stored && pass != class->pass);
    if (!stored) {
        Ruling ruling =
            ruling_of(&arena, VERDICT_INTERNAL_ERROR,
                      "not graded yet; `pargrade grade %s` goes on from here", task->name);
        stored = result_without_runs(task, &ruling);
    }
    json_object_update(*out, stored);
    return true;
}
