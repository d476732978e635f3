#include "class/class.h"

#include "class/choice.h"
#include "grades/standing.h"
#include "grades/stored_policy.h"
#include "judge/result.h"
#include "store/results.h"

static json_t *not_graded_yet(Arena *arena, const Task *task) {
    Ruling ruling = ruling_of(arena, VERDICT_INTERNAL_ERROR,
                              "not graded yet; `pargrade grade %s` goes on from here", task->name);
    json_t *result = result_without_runs(task, &ruling);
    choice_describe(result, &(Choice){0}, &(Attempt){0});
    return result;
}

bool class_result(json_t **out, Store *store, const Task *task, const Class *class,
                  const Member *member, Error *error) {
    SCOPED(json_dispose) json_t *stored = NULL;
    SCOPED(arena_dispose) Arena arena = {0};
    HOLD_FOR_READING(store);
    Terms terms = {&arena, store, task->course, task->name, .student = member->id};
    Basis basis;
    Pick pick;
    bool newer;
    if (!records_result(&stored, &basis, store, task->name, member->id, error) ||
        !records_pick(&pick, &arena, store, task->name, member->id, error) ||
        !records_has_newer_work(&newer, store, task->name, member->id, basis, error) ||
        !policy_recall(&terms.policy, &arena, store, task->course, task->name, error) ||
        !terms_complete(&terms, error))
        return false;
    *out = json_object();
    json_put_text(*out, "id", member->id);
    json_put_text(*out, "name", member->name);
    json_put_text(*out, "team", member->team);
    json_put_bool(*out, "outdated",
                  stored && (basis.pass < class->pass || basis.pick != pick.number || newer));
    if (!stored)
        stored = not_graded_yet(&arena, task);
    json_object_update(*out, stored);
    return standing_apply(*out, &terms, error);
}
