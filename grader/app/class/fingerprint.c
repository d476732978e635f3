#include "app/class/fingerprint.h"

#include "base/fs.h"
#include "base/path.h"

#include <sys/stat.h>

static void add_file(Hasher *hasher, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return;
    const int64_t marks[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    hasher_add_text(hasher, path);
    hasher_add(hasher, (Bytes){(const char *)marks, sizeof marks});
}

// Editors keep their swap files under names that start with a dot.
static void add_tree(Hasher *hasher, Arena *arena, const char *folder) {
    SCOPED(error_dispose) Error ignored = {0};
    Strings names = {0};
    fs_list_tree(&names, arena, folder, &ignored);
    VEC_EACH (name, &names)
        if (path_name(*name)[0] != '.')
            add_file(hasher, path_join(arena, folder, *name));
}

void fingerprint_task(Hasher *hasher, const char *root, const char *task) {
    static const char *const parts[] = {"scaffolds", "testcases", "reference"};
    SCOPED(arena_dispose) Arena arena = {0};
    add_tree(hasher, &arena, path_join(&arena, root, "toolchains"));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        add_tree(hasher, &arena, arena_format(&arena, "%s/%s/%s", root, parts[i], task));
}

void fingerprint_class(Hasher *hasher, const char *root, const Course *course, const char *task,
                       const char *roster) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *teams = course ? course_whereabouts(course, task).teams.text : NULL;
    add_file(hasher, path_join(&arena, root, "course.yaml"));
    add_file(hasher, roster);
    add_file(hasher, teams ? path_join(&arena, root, teams) : NULL);
}
