// What is handed in, what the task supplies, and how the two are built.
#include "base/fs.h"
#include "base/path.h"
#include "course/keys.h"
#include "course/loader.h"

static bool read_name(const char **out, Arena *arena, const Node *node, Error *error) {
    return !node || (node_string(out, node, error) && name_clean(out, arena, *out, node, error));
}

static bool read_file(TaskFile *out, const Folder *folder, const Node *node, Error *error) {
    const char *name = "";
    return node_string(&name, node, error) && folder_find_file(out, folder, name, node, error);
}

static bool read_part(const char **path, Loader *loader, const Node *node, Error *error) {
    if (!node)
        return true;
    if (loader->task->build.student_files)
        return fail_at(error, node->key,
                       "a student's own build files could leave out the %s; "
                       "remove it, or student_files",
                       node->name);
    if (*path)
        return fail_at(error, node->key, "the first submit file already has a %s", node->name);
    TaskFile file;
    if (!read_file(&file, &loader->scaffold, node, error))
        return false;
    *path = file.path;
    return true;
}

static bool read_parts(SubmitFile *file, Loader *loader, const Node *node, Error *error) {
    return read_part(&file->head, loader, node_get(node, "head"), error) &&
           read_part(&file->foot, loader, node_get(node, "foot"), error);
}

static bool is_submitted(const Task *task, const char *name) {
    VEC_EACH (file, &task->submit)
        if (string_equal(file->name, name))
            return true;
    return false;
}

static bool read_submit_file(Loader *loader, const Node *node, Error *error) {
    static const char *const keys[] = {"file", "head", "foot", NULL};
    const Node *name = node;
    if (node->kind == NODE_MAPPING &&
        !(node_check_keys(node, keys, error) && node_require(&name, node, "file", error)))
        return false;
    SubmitFile file = {.name = ""};
    if (!read_name(&file.name, loader->arena, name, error) ||
        !read_parts(&file, loader, node, error))
        return false;
    if (strpbrk(file.name, "*?"))
        return fail_at(error, name, "submit takes exact names; patterns go under \"also\"");
    if (strchr(file.name, ',') || (strchr(file.name, ' ') && !name->quoted))
        return fail_at(error, name,
                       "several names are written as a list, [a.c, b.h]; a name "
                       "with a space needs quotes");
    if (is_submitted(loader->task, file.name))
        return fail_at(error, name, "the name \"%s\" is given twice", file.name);
    *VEC_ADD(loader->arena, &loader->task->submit) = file;
    return true;
}

static bool read_submit(Loader *loader, const Node *root, Error *error) {
    const Node *node;
    if (!node_require(&node, root, "submit", error))
        return false;
    Nodes items = node_items(loader->arena, node);
    VEC_EACH (item, &items)
        if (!read_submit_file(loader, *item, error))
            return false;
    if (!loader->task->submit.count)
        return fail_at(error, node, "submit must name at least one file");
    return read_parts(loader->task->submit.items, loader, root, error);
}

static bool read_also(Loader *loader, const Node *node, Error *error) {
    Nodes items = node_items(loader->arena, node);
    VEC_EACH (item, &items)
        if (!read_name(VEC_ADD(loader->arena, &loader->task->also), loader->arena, *item, error))
            return false;
    return true;
}

static bool read_supplied(Loader *loader, const Node *node, Error *error) {
    TaskFiles *supplied = &loader->task->supplied;
    size_t checked = 0;
    Nodes items = node_items(loader->arena, node);
    VEC_EACH (item, &items) {
        const char *name = "";
        TaskFile found;
        if (!node_string(&name, *item, error) ||
            !folder_find(&found, &loader->scaffold, name, *item, error) ||
            !files_add_tree(supplied, loader->arena, found, *item, error))
            return false;
        for (; checked < supplied->count; checked++)
            if (is_submitted(loader->task, supplied->items[checked].name))
                return fail_at(error, *item,
                               "\"%s\" is handed in, and the supplied copy would replace it",
                               supplied->items[checked].name);
    }
    return files_check_distinct(supplied, node, error);
}

static bool read_build_file(Loader *loader, const Node *node, Error *error) {
    BuildRecipe *build = &loader->task->build;
    if (node && build->tool == BUILD_CMAKE)
        return fail_at(error, node->key, "CMake reads only CMakeLists.txt; \"file\" is for make");
    return !node || read_name(&build->file, loader->arena, node, error);
}

static bool read_build(Loader *loader, const Node *node, Error *error) {
    static const char *const tools[] = {"make", "cmake", NULL};
    if (!node)
        return true;
    BuildRecipe *build = &loader->task->build;
    const Node *file = node_get(node, "file"), *tool = node_get(node, "tool");
    const Node *target = node_get(node, "target"), *executable = node_get(node, "executable");
    int index = 0;
    if (!check_section(node, SECTION_BUILD, error) ||
        (!file && !node_require(&tool, node, "tool", error)) ||
        !node_choice(&index, tool, tools, error) || !node_string(&build->target, target, error) ||
        !node_bool(&build->student_files, node_get(node, "student_files"), error))
        return false;
    build->tool = index == 0 ? BUILD_MAKE : BUILD_CMAKE;
    if (target && (!target->text[0] || target->text[0] == '-'))
        return fail_at(error, target, "\"%s\" is not a target's name", target->text);
    if (!target && !executable)
        return fail_at(error, node, "build needs a \"target\" or an \"executable\"");
    return read_name(&build->executable, loader->arena, executable ? executable : target, error) &&
           read_build_file(loader, file, error);
}

static bool supply_build_file(Loader *loader, const Node *node, Error *error) {
    static const char *const for_make[] = {"GNUmakefile", "makefile", "Makefile", NULL};
    static const char *const for_cmake[] = {"CMakeLists.txt", NULL};
    Task *task = loader->task;
    if (!node || task->build.student_files)
        return true;
    bool make = task->build.tool == BUILD_MAKE;
    const char *const named[] = {task->build.file, NULL};
    for (const char *const *name = *named ? named : make ? for_make : for_cmake; *name; name++) {
        TaskFile file = {*name, folder_path(&loader->scaffold, *name)};
        if (!fs_is_file(file.path))
            continue;
        if (is_submitted(task, *name))
            return fail_at(error, node, "%s is handed in; that needs `student_files: true`", *name);
        if (!files_contain(&task->supplied, *name))
            *VEC_ADD(loader->arena, &task->supplied) = file;
        return true;
    }
    return fail_at(error, node_get(node, *named ? "file" : "tool"),
                   "there is no %s in %s/; add it, or say `student_files: true`",
                   *named ? *named
                   : make ? "Makefile"
                          : "CMakeLists.txt",
                   loader->scaffold.shown);
}

static bool add_library_headers(Loader *loader, Error *error) {
    Task *task = loader->task;
    Strings names = {0};
    if (!fs_list_tree(&names, loader->arena, loader->reference.path, error))
        return false;
    VEC_EACH (name, &names)
        if (folder_name_is_header(*name) && !path_is_under(*name, "wrong") &&
            !is_submitted(task, *name) && !files_contain(&task->library, *name))
            *VEC_ADD(loader->arena, &task->library) =
                (TaskFile){*name, folder_path(&loader->reference, *name)};
    return true;
}

static bool read_library(Loader *loader, const Node *node, Error *error) {
    Task *task = loader->task;
    Nodes items = node_items(loader->arena, node);
    if (!items.count)
        return true;
    if (task->build.student_files)
        return fail_at(error, node->key,
                       "a student's own build files could read the library; "
                       "remove it, or student_files");
    VEC_EACH (item, &items) {
        TaskFile *file = VEC_ADD(loader->arena, &task->library);
        if (!read_file(file, &loader->reference, *item, error))
            return false;
        if (is_submitted(task, file->name))
            return fail_at(error, *item, "\"%s\" is the solution, so it cannot be linked in",
                           file->name);
    }
    return files_check_distinct(&task->library, node, error) && add_library_headers(loader, error);
}

bool load_sources(Loader *loader, const Node *root, Error *error) {
    const Node *build = node_get(root, "build");
    return read_build(loader, build, error) && read_submit(loader, root, error) &&
           read_also(loader, node_get(root, "also"), error) &&
           read_name(&loader->task->folder, loader->arena, node_get(root, "folder"), error) &&
           read_supplied(loader, node_get(root, "supplied"), error) &&
           supply_build_file(loader, build, error) &&
           read_library(loader, node_get(root, "library"), error);
}
