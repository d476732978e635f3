// Which of a student's files is the answer.
#include "app/decide.h"

#include "app/class/candidates.h"
#include "app/class/naming.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

static bool open_work(GradedTask *graded, const Member **member, Grade *grade, Action *action,
                      const char *task, const char *student, Error *error) {
    return graded_task_open(graded, action, task, error) &&
           naming_find_id(&student, action, student, error) &&
           class_find_member(member, &graded->class, student, error) &&
           graded_grade(grade, action->arena, graded, *member, error);
}

static bool check_collected(const Grade *grade, Error *error) {
    return digest_parse(&(Digest){0}, grade->receipt.snapshot) ||
           fail_input(error, "nothing has been collected from %s to pick from", grade->id);
}

bool app_list_candidates(Strings *out, Caller *caller, const char *task, const char *student,
                         Error *error) {
    ACTION(action, caller);
    GradedTask graded;
    const Member *member;
    Grade grade;
    if (!open_work(&graded, &member, &grade, &action, task, student, error) ||
        !check_collected(&grade, error) ||
        !candidates_list(out, action.arena, &graded, &grade, error))
        return false;
    if (!out->count)
        notify(action.notices,
               "no file in the hand-in is of the same kind as %s; `pargrade show STUDENT --files` "
               "lists them all",
               action.task->submit.items[0].name);
    return true;
}

static bool holds(const Snapshot *snapshot, const char *path) {
    VEC_EACH (entry, &snapshot->entries)
        if (path[0] && path_is_under(entry->path, path))
            return true;
    return false;
}

// As a shell completes it: "./hw2/".
static const char *tidy(Arena *arena, const char *path) {
    Strings steps = {0};
    Buf joined = {0};
    strings_split(arena, &steps, path, "/");
    VEC_EACH (step, &steps)
        if (!string_equal(*step, "."))
            buf_format(&joined, "%s%s", joined.size ? "/" : "", *step);
    return joined.size ? buf_finish(&joined, arena) : path;
}

bool app_pick(Caller *caller, const DecisionOptions *options, const char *given, Error *error) {
    ACTION(action, caller);
    const char *path = given ? tidy(action.arena, given) : NULL;
    GradedTask graded;
    const Member *member;
    Snapshot snapshot;
    Grade grade;
    Digest id;
    if (!open_work(&graded, &member, &grade, &action, options->task, options->students.items[0],
                   error) ||
        (path && !(check_collected(&grade, error) && digest_parse(&id, grade.receipt.snapshot) &&
                   snapshot_open(&snapshot, action.arena, action.store.objects, &id, error))))
        return false;
    if (path && !holds(&snapshot, path))
        return fail_not_found(
            error, "the hand-in of %s holds no %s; leave PATH out to list the candidates",
            member->id, text_shown(action.arena, path));
    return records_set_pick(&action.store, action.task->name, member->id, path,
                            action_actor(&action), options->reason, error);
}
