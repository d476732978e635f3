#include "base/path.h"

#include "base/fs.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *path_join(Arena *arena, const char *folder, const char *name) {
    if (name[0] == '/' || !folder[0] || string_equal(folder, "."))
        return arena_strdup(arena, name);
    return arena_format(arena, "%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(Arena *arena, const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    return arena_copy(arena, path, length > 1 ? length - 1 : length);
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : "";
}

bool path_stays_inside(const char *path) {
    return path[0] && path[0] != '/' && !path_is_under(path, "..") && !strstr(path, "/../") &&
           !string_ends_with(path, "/..");
}

bool path_is_under(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return string_starts_with(path, folder) &&
           (!path[length] || path[length] == '/' || string_ends_with(folder, "/"));
}

char *path_resolve(Arena *arena, const char *path) {
    SCOPED(string_dispose) char *real = realpath(path, NULL);
    return real ? arena_strdup(arena, real) : NULL;
}

static bool is_program(const char *path) {
    return fs_is_file(path) && access(path, X_OK) == 0;
}

char *path_find_program(Arena *arena, const char *name, const char *search) {
    if (strchr(name, '/'))
        return is_program(name) ? arena_strdup(arena, name) : NULL;
    if (!search)
        search = getenv("PATH");
    Strings folders = {0};
    strings_split(arena, &folders, search ? search : "/usr/local/bin:/usr/bin:/bin", ":");
    VEC_EACH (folder, &folders) {
        // A relative entry would let a hand-in in the current folder stand in for a tool.
        char *path = path_join(arena, *folder, name);
        if (path[0] == '/' && is_program(path))
            return path;
    }
    return NULL;
}

char *path_installed(Arena *arena, const char *relative) {
    // The link is not resolved, because an upgrade may have replaced the running program.
    char program[PATH_MAX] = "";
    bool is_known = readlink("/proc/self/exe", program, sizeof program - 1) > 0;
    const char *prefix = is_known ? path_folder(arena, path_folder(arena, program)) : "/usr";
    return path_join(arena, prefix, relative);
}

char *path_of_library(Arena *arena) {
    return path_installed(arena, "share/pargrade/library");
}

const char *path_expand_home(Arena *arena, const char *path) {
    const char *home = getenv("HOME");
    return path && home && string_starts_with(path, "~/")
               ? path_join(arena, home, path + strlen("~/"))
               : path;
}
