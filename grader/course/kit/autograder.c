#include "kit/autograder.h"

#include "base/fs.h"
#include "base/path.h"
#include "kit/packing.h"
#include "kit/secrets.h"

static bool check_can_grade(const Task *task, Error *error) {
    VEC_EACH (run, &task->runs)
        if (run->gpus && !run->gpus_optional && !task->course->emulate_gpus)
            return fail_input(error,
                              "%s needs a GPU, which Gradescope's machines lack; \"gpus: {emulate: "
                              "true}\" in course.yaml lets grades come from CUDA on the CPU",
                              task->name);
    return task->reference ||
           fail_input(error,
                      "%s has no reference, by which the autograder checks its machine; put a "
                      "solution in reference/%s/%s",
                      task->name, task->name, task->submit.items[0].name);
}

static bool add_task(Draft *draft, const Task *task, Error *error) {
    Arena *arena = draft->arena;
    for (const char *const *part = TASK_PARTS; *part; part++) {
        const char *folder = task_folder(arena, task, *part);
        Strings names = {0};
        if (!fs_list_tree(&names, arena, folder, error))
            return false;
        VEC_EACH (name, &names)
            if (!draft_copy(draft, arena_format(arena, "course/%s/%s/%s", *part, task->name, *name),
                            path_join(arena, folder, *name), error))
                return false;
    }
    return draft_surroundings(draft, "course", task, error);
}

bool autograder_make(Draft *out, const Plan *plan, Error *error) {
    Arena *arena = &plan->runner->arena;
    const Task *task = plan->task;
    static const char *const names[] = {"setup.sh", "run_autograder", "finish.py", "README.md"};
    *out = (Draft){.arena = arena};
    if (!check_can_grade(task, error) || !secrets_check_sandbox(task, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!draft_fill(out, names[i], path_join(arena, "autograder", names[i]), &(Strings){0},
                        error))
            return false;
    draft_put(out, NULL, "task", bytes_of(task->name));
    return add_task(out, task, error) && draft_installer(out, "", plan, error);
}
