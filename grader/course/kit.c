#include "course/kit.h"

#include "base/fs.h"
#include "base/path.h"
#include "course/loader.h"

bool kit_is_at(const char *folder) {
    SCOPED(arena_dispose) Arena arena = {0};
    return fs_is_file(path_join(&arena, folder, KIT_COURSE "/" KIT_RECORD));
}

static bool is_another_course(Arena *arena, const char *folder) {
    return fs_is_folder(path_join(arena, folder, "scaffolds")) &&
           fs_is_folder(path_join(arena, folder, "testcases")) &&
           !string_equal(path_name(folder), KIT_COURSE);
}

const char *kit_find_above(Arena *arena) {
    const char *folder = path_resolve(arena, ".");
    for (; folder && !kit_is_at(folder); folder = path_folder(arena, folder))
        if (string_equal(folder, "/") || is_another_course(arena, folder))
            return NULL;
    return folder;
}

const char *kit_around(Arena *arena, const Course *course) {
    const char *folder = path_folder(arena, course->root);
    return string_equal(path_name(course->root), KIT_COURSE) && kit_is_at(folder) ? folder : NULL;
}

static bool read_files(TaskFiles *out, const Folder *folder, const Node *node, Error *error) {
    Nodes items = node_items(folder->arena, node);
    VEC_EACH (item, &items) {
        const char *name = "";
        if (!node_string(&name, *item, error) ||
            !folder_find_file(VEC_ADD(folder->arena, out), folder, name, *item, error))
            return false;
    }
    return files_check_distinct(out, node, error);
}

bool load_kit_files(Loader *loader, const Node *root, Error *error) {
    Task *task = loader->task;
    const Node *library = node_get(root, "kit_library");
    if (library && !task->library.count)
        return fail_at(error, library->key,
                       "kit_library stands in for \"library\", which this task does not have");
    return read_files(&task->kit_library, &loader->scaffold, library, error) &&
           read_files(&task->kit_checkers, &loader->testcases, node_get(root, "kit_checkers"),
                      error);
}
