#include "sandbox/hierarchy.h"

#include "base/fs.h"
#include "base/path.h"
#include "sandbox/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define GRADER_GROUP "pargrade-grader"

Hierarchies hierarchies_read(Arena *arena) {
    return (Hierarchies){kernel_read(arena, AT_FDCWD, "/proc/self/cgroup"),
                         kernel_read(arena, AT_FDCWD, "/proc/self/mountinfo")};
}

static bool has_word(Arena *arena, const char *list, const char *word) {
    Strings words = {0};
    strings_split(arena, &words, list, ", \n");
    return strings_contain(&words, word);
}

// Lines are "ID:CONTROLLER,CONTROLLER:PATH", without controllers for v2.
static const char *membership(Arena *arena, const char *memberships, const char *controller) {
    Strings lines = {0};
    strings_split(arena, &lines, memberships, "\n");
    VEC_EACH (line, &lines) {
        const char *first = strchr(*line, ':'), *second = first ? strchr(first + 1, ':') : NULL;
        if (!second)
            continue;
        const char *names = arena_copy(arena, first + 1, (size_t)(second - first - 1));
        if (controller ? has_word(arena, names, controller) : !names[0])
            return second + 1;
    }
    return NULL;
}

const char *hierarchy_own_group(Arena *arena, const Hierarchies *all, const char *controller) {
    enum { MOUNT_ROOT = 3, MOUNT_POINT = 4 };
    const char *group = membership(arena, all->memberships, controller);
    Strings lines = {0};
    strings_split(arena, &lines, group ? all->mounts : "", "\n");
    VEC_EACH (line, &lines) {
        const char *type = strstr(*line, controller ? " - cgroup " : " - cgroup2 ");
        if (!type || (controller && !has_word(arena, type, controller)))
            continue;
        Strings words = {0};
        strings_split(arena, &words, *line, " ");
        if (words.count <= MOUNT_POINT || !group || !path_is_under(group, words.items[MOUNT_ROOT]))
            continue;
        const char *below = group + strlen(words.items[MOUNT_ROOT]);
        below += strspn(below, "/");
        return below[0] ? path_join(arena, words.items[MOUNT_POINT], below)
                        : words.items[MOUNT_POINT];
    }
    return NULL;
}

static bool lists_our_controllers(Arena *arena, const char *group, const char *file) {
    const char *names = kernel_read(arena, AT_FDCWD, path_join(arena, group, file));
    return has_word(arena, names, "memory") && has_word(arena, names, "pids");
}

const char *hierarchy_v2_home(Arena *arena, const Hierarchies *all) {
    const char *group = hierarchy_own_group(arena, all, NULL);
    if (group && string_equal(path_name(group), GRADER_GROUP))
        group = path_folder(arena, group);
    return group && lists_our_controllers(arena, group, "cgroup.subtree_control") ? group : NULL;
}

void hierarchy_v2_step_down(void) {
    SCOPED(arena_dispose) Arena arena = {0};
    Hierarchies all = hierarchies_read(&arena);
    const char *group = hierarchy_own_group(&arena, &all, NULL);
    if (!group || hierarchy_v2_home(&arena, &all) ||
        !lists_our_controllers(&arena, group, "cgroup.controllers"))
        return;
    SCOPED(fd_dispose) int folder = open(group, O_PATH | O_CLOEXEC);
    // A group that we share, with a shell for one, is not ours to rearrange.
    bool alone = string_equal(kernel_read(&arena, folder, "cgroup.procs"),
                              arena_format(&arena, "%d\n", getpid()));
    if (!alone || (mkdirat(folder, GRADER_GROUP, 0755) != 0 && errno != EEXIST))
        return;
    if (kernel_write(folder, GRADER_GROUP "/cgroup.procs", "0") &&
        kernel_write(folder, "cgroup.subtree_control", "+memory +pids")) {
        kernel_write(folder, "cgroup.subtree_control", "+cpu");
        return;
    }
    kernel_write(folder, "cgroup.procs", "0");
    unlinkat(folder, GRADER_GROUP, AT_REMOVEDIR);
}

static void sweep(Arena *arena, const char *home, const char *prefix) {
    SCOPED(error_dispose) Error ignored = {0};
    Strings names = {0};
    fs_list(&names, arena, home, &ignored);
    VEC_EACH (name, &names) {
        pid_t maker = (pid_t)kernel_field(*name, prefix);
        if (maker > 0 && kill(maker, 0) != 0 && errno == ESRCH)
            rmdir(path_join(arena, home, *name));
    }
}

const char *hierarchy_make_group(Arena *arena, const char *home) {
    // A process id means something only within its namespace, so the name holds both.
    struct stat space;
    if (!home || access(home, W_OK) != 0 || stat("/proc/self/ns/pid", &space) != 0)
        return NULL;
    const char *prefix = arena_format(arena, "pargrade-%ju-", (uintmax_t)space.st_ino);
    sweep(arena, home, prefix);
    return mkdtemp(arena_format(arena, "%s/%s%d-XXXXXX", home, prefix, getpid()));
}
