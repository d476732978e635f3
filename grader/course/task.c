#include "course/task.h"

#include "base/text.h"
#include "course/hosted.h"
#include "course/keys.h"
#include "course/language.h"
#include "course/loader.h"
#include "course/settings.h"

enum { MOST_TASKS_LISTED = 40 };

static void add_task_list(Buf *out, const Course *course, const char *name) {
    const Strings *tasks = &course->task_names;
    const char *nearest = text_closest(name, tasks->items, tasks->count);
    if (nearest)
        buf_format(out, "; did you mean \"%s\"?", nearest);
    buf_add_text(out, nearest ? " The course has " : "; the course has ");
    if (!tasks->count)
        buf_add_text(out, "none yet: a task is a folder in scaffolds/ with a task.yaml");
    for (size_t i = 0; i < tasks->count && i < MOST_TASKS_LISTED; i++)
        buf_format(out, "%s%s", i ? ", " : "", tasks->items[i]);
    if (tasks->count > MOST_TASKS_LISTED)
        buf_add_text(out, ", ...");
}

// Only a name from the folder's own listing is ever made into a path.
bool check_task_name(const Folder *root, const Course *course, const char *name, Error *error) {
    if (strings_contain(&course->task_names, name))
        return true;
    Folder scaffolds = folder_below(root, "scaffolds");
    Strings folders = {0};
    if (!folder_list(&folders, &scaffolds, error))
        return false;
    if (strings_contain(&folders, name)) {
        Folder scaffold = folder_below(&scaffolds, name);
        const Node *none;
        return folder_load_yaml(&none, &scaffold, "task", error) &&
               fail_input(error, "%s/ has no task.yaml; it needs one, with language and submit",
                          scaffold.shown);
    }
    SCOPED(buf_dispose) Buf advice = {0};
    add_task_list(&advice, course, name);
    return fail_input(error, "unknown task \"%s\"%s", text_shown(root->arena, name),
                      buf_text(&advice));
}

static bool read_language(Task *task, const Node *root, Error *error) {
    const Strings *known = &task->course->languages;
    const Node *node;
    if (!node_require(&node, root, "language", error) || !node_string(&task->language, node, error))
        return false;
    if (strings_contain(known, task->language))
        return true;
    if (!known->count)
        return fail(error, "share/pargrade/toolchains/ is missing; install pargrade again");
    bool means_cpp = string_equal(task->language, "cpp") || string_equal(task->language, "cxx");
    if (means_cpp)
        return fail_at(error, node, "unknown language \"%s\"; did you mean \"c++\"?",
                       task->language);
    return fail_unknown(error, node, "language", task->language, known->items);
}

static bool read_uses(Task *task, Arena *arena, const Strings *offers, const Node *node,
                      Error *error) {
    Nodes items = node_items(arena, node);
    VEC_EACH (item, &items) {
        int index = 0;
        if (!offers->count)
            return fail_at(error, *item, "%s offers nothing to use; remove \"uses\"",
                           task->language);
        if (!node_choice(&index, *item, offers->items, error) ||
            (string_equal(offers->items[index], "nccl") &&
             !check_is_cuda(task, *item, "nccl", error)))
            return false;
        if (!strings_contain(&task->uses, offers->items[index]))
            strings_add(arena, &task->uses, offers->items[index]);
    }
    task->uses_mpi = strings_contain(&task->uses, "mpi");
    task->uses_openmp = strings_contain(&task->uses, "openmp");
    task->uses_nccl = strings_contain(&task->uses, "nccl");
    return true;
}

static bool read_toolchain(Task *task, Arena *arena, const Node *root, Error *error) {
    const Language *language;
    if (!read_language(task, root, error) ||
        !language_load(&language, arena, task->course, task->language, error) ||
        !read_uses(task, arena, &language->offers, node_get(root, "uses"), error))
        return false;
    task->is_hosted = language->is_hosted;
    task->has_workers = !task->uses_mpi && language_starts_workers(language, &task->uses);
    task->offers_workers = strings_contain(&language->offers, "workers");
    task->takes_gpus = language->takes_gpus;
    task->prefers_gpus = language->prefers_gpus;
    return true;
}

static bool read_task(Loader *loader, Error *error) {
    Task *task = loader->task;
    const Node *root;
    Run settings;
    if (!folder_load_yaml(&root, &loader->scaffold, "task", error))
        return false;
    if (!root)
        return fail_input(error, "%s/task.yaml is missing", loader->scaffold.shown);
    if (!(check_section(root, SECTION_TASK, error) &&
          node_string(&task->title, node_get(root, "title"), error) &&
          node_string(&task->topic, node_get(root, "topic"), error) &&
          read_toolchain(task, loader->arena, root, error) &&
          settings_start(&settings, task, loader->arena, task->course->defaults, error) &&
          settings_read(&settings, loader->arena, task, root, error)))
        return false;
    strings_add_all(loader->arena, &task->forbid, &settings.forbid);
    return settings_read_build(task, loader->arena, root, error) &&
           load_sources(loader, root, error) && hosted_read_main(task, root, error) &&
           hosted_check_rules(task, root, error) && load_variants(loader, root, error) &&
           load_kit_files(loader, root, error) && load_tests(loader, &settings, error);
}

bool task_load(const Task **out, Arena *arena, const Course *course, const char *name,
               Error *error) {
    Folder root = {arena, course->root, ""};
    if (!check_task_name(&root, course, name, error))
        return false;
    Task *task = arena_alloc(arena, sizeof *task);
    task->course = course;
    task->name = task->title = arena_strdup(arena, name);
    Loader loader = {
        .arena = arena,
        .task = task,
        .scaffold = folder_below(&root, arena_format(arena, "scaffolds/%s", name)),
        .testcases = folder_below(&root, arena_format(arena, "testcases/%s", name)),
        .reference = folder_below(&root, arena_format(arena, "reference/%s", name)),
    };
    if (!read_task(&loader, error))
        return false;
    *out = task;
    return true;
}
