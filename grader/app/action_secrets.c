// Closes a course's secrets where other users of the machine could read them.
#include "app/action.h"

#include "base/closing.h"
#include "course/kit.h"

#include <sys/stat.h>
#include <unistd.h>

// A course that nobody may write to, or that is somebody else's, was installed for all to use.
static bool is_worked_on(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IWUSR) && access(path, W_OK) == 0;
}

void action_close_part(const Action *action, const char *name) {
    const char *path = path_join(action->arena, action->course->root, name);
    if (!is_open_to_others(path) || !is_worked_on(path))
        return;
    if (close_to_others(path))
        notify(action->notices, "%s was open to every user of this machine, and is closed now",
               path);
    else
        notify(action->notices,
               "%s is open to every user of this machine; have its owner close it with chmod o-rwx",
               path);
}

static bool is_published(Arena *arena, const Course *course) {
    const char *bundled = path_join(arena, path_of_library(arena), "testcases");
    return kit_around(arena, course) ||
           string_equal(path_resolve(arena, path_join(arena, course->root, "testcases")),
                        path_resolve(arena, bundled));
}

void action_close_secrets(const Action *action, const Task *task) {
    bool has_solution = task->reference || task->library.count, has_hidden_tests = false;
    VEC_EACH (run, &task->runs)
        has_hidden_tests = has_hidden_tests || run->hidden || run->generator;
    if (is_published(action->arena, action->course) || !is_worked_on(action->course->root))
        return;
    if (has_solution)
        action_close_part(action, "reference");
    if (has_hidden_tests)
        action_close_part(action, "testcases");
    if (has_solution || has_hidden_tests)
        action_close_part(action, ".git");
}
