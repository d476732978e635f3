#include "app/inspect.h"

#include "app/action.h"
#include "base/path.h"
#include "base/text.h"
#include "trial/checkup.h"

static const char *describe_needs(Arena *arena, const Task *task) {
    Buf text = {0};
    int gpus = 0, nodes = 0;
    bool timed = false;
    buf_add_text(&text, task->language);
    VEC_EACH (used, &task->uses)
        buf_format(&text, ", %s", *used);
    VEC_EACH (run, &task->runs) {
        gpus = run->gpus > gpus ? run->gpus : gpus;
        nodes = run->nodes > nodes ? run->nodes : nodes;
        timed = timed || run_is_timed(run);
    }
    if (gpus)
        buf_format(&text, ", %d GPU%s", gpus, text_plural((size_t)gpus));
    if (nodes > 1)
        buf_format(&text, ", %d nodes", nodes);
    buf_add_text(&text, timed ? ", timing" : "");
    return buf_finish(&text, arena);
}

// A task with a fault is listed with it, so that it hides none of the others.
static ListedTask describe_task(Action *action, const char *name) {
    SCOPED(error_dispose) Error error = {0};
    const Task *task;
    Plan *plan;
    if (!task_load(&task, action->arena, action->course, name, &error) ||
        !plan_make(&plan, &action->runner, task, &error))
        return (ListedTask){.name = name,
                            .broken = true,
                            .obstacle = arena_strdup(action->arena, error_text(&error))};
    Checkup checkup = checkup_plan(plan);
    return (ListedTask){.name = name,
                        .title = task->title,
                        .topic = task->topic ? task->topic : task->title,
                        .needs = describe_needs(action->arena, task),
                        .runs = task->runs.count,
                        .possible_runs = checkup.possible,
                        .emulated = checkup.emulated,
                        .obstacle = checkup.obstacle};
}

bool app_list_tasks(ListedTasks *out, Caller *caller, bool bundled, Error *error) {
    ACTION(action, caller);
    *out = (ListedTasks){0};
    if (!action_open_course(&action, COURSE_OR_BUNDLED, error) ||
        (bundled &&
         !course_load(&action.course, action.arena, path_of_library(action.arena), error)) ||
        !action_open_trial_runner(&action, &(RunOptions){0}, error))
        return false;
    VEC_EACH (name, &action.course->task_names)
        *VEC_ADD(action.arena, out) = describe_task(&action, *name);
    return true;
}
