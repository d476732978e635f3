#include "batch/class.h"

#include "batch/attempt.h"
#include "judge/result.h"
#include "store/results.h"

typedef struct {
    Plan *plan;
    const Class *class;
    const Preview *preview;
    int64_t *picks; // by member: the pick that it is being graded with
} Grading;

static bool prepare(Assessment *assessment, void *context, Error *error) {
    const Grading *grading = context;
    assessment->plan = grading->plan;
    assessment->scope = SCOPE_COURSE;
    const Member *member = &grading->class->members.items[assessment->tag];
    Pick pick;
    if (!records_pick(&pick, &assessment->arena, &grading->plan->workshop->stores[SCOPE_COURSE],
                      grading->plan->task->name, member->id, error))
        return false;
    grading->picks[assessment->tag] = pick.number;
    return attempt_prepare(assessment, member, pick.path, error);
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    const Grading *grading = context;
    Store *store = &grading->plan->workshop->stores[SCOPE_COURSE];
    return store_begin(store, error) &&
           records_put_result(store, grading->plan->task->name,
                              grading->class->members.items[assessment->tag].id,
                              (Basis){grading->class->pass, grading->picks[assessment->tag], 0},
                              assessment->result, error);
}

static bool compare(const Assessment *assessment, void *context, Error *error) {
    const Grading *grading = context;
    SCOPED(json_dispose) json_t *before = NULL;
    if (!class_result(&before, &grading->plan->workshop->stores[SCOPE_COURSE], grading->plan->task,
                      grading->class, &grading->class->members.items[assessment->tag], error))
        return false;
    grading->preview->compare(assessment->tag, before, assessment->result,
                              grading->preview->context);
    return true;
}

bool class_grade(Plan *plan, const Class *class, const ClassWork *work, const ProgressSink *sink,
                 Error *error) {
    const Preview *preview = work->preview;
    SCOPED(arena_dispose) Arena arena = {0};
    Grading grading = {plan, class, preview,
                       arena_alloc(&arena, class->members.count * sizeof(int64_t))};
    Intake intake = {class->members.count, prepare, preview ? compare : finish, &grading};
    return queue_work_off(plan->workshop, &intake, sink, error);
}

bool class_result(json_t **out, Store *store, const Task *task, const Class *class,
                  const Member *member, Error *error) {
    SCOPED(json_dispose) json_t *stored = NULL;
    SCOPED(arena_dispose) Arena arena = {0};
    Basis basis;
    Pick pick;
    if (!records_result(&stored, &basis, store, task->name, member->id, error) ||
        !records_pick(&pick, &arena, store, task->name, member->id, error))
        return false;
    *out = json_object();
    json_put_text(*out, "id", member->id);
    json_put_text(*out, "name", member->name);
    json_put_bool(*out, "outdated",
                  stored && (basis.pass < class->pass || basis.pick != pick.number));
    if (!stored) {
        Ruling ruling =
            ruling_of(&arena, VERDICT_INTERNAL_ERROR,
                      "not graded yet; `pargrade grade %s` goes on from here", task->name);
        stored = result_without_runs(task, &ruling);
        json_object_update_new(stored, attempt_blank_details());
    }
    json_object_update(*out, stored);
    return true;
}
