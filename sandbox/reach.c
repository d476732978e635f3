#include "sandbox/reach.h"

#include "base/path.h"

#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

// Detours are bind mounts on a tmpfs that covers this folder, in a private mount namespace.
#define STAGE "/tmp"

enum { NOBODY = 65534 };

static bool allows(const struct stat *status, mode_t others_bits) {
    int shift = status->st_uid == NOBODY ? 6 : status->st_gid == NOBODY ? 3 : 0;
    return geteuid() != 0 || ((status->st_mode >> shift) & others_bits) == others_bits;
}

bool reach_is_open(const struct stat *status) {
    bool runs = S_ISDIR(status->st_mode) || (status->st_mode & S_IXUSR);
    return allows(status, S_IROTH | (runs ? S_IXOTH : 0));
}

bool reach_is_passable(Arena *arena, const char *top, const char *path) {
    while (geteuid() == 0 && strlen(path) > strlen(top)) {
        path = path_folder(arena, path);
        struct stat status;
        if (stat(path, &status) != 0 || !allows(&status, S_IXOTH))
            return false;
    }
    return true;
}

static bool have_namespace(Reach *reach) {
    if (reach->mount_namespace == NAMESPACE_UNTRIED) {
        bool ours =
            unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
        reach->mount_namespace = ours ? NAMESPACE_OURS : NAMESPACE_REFUSED;
    }
    return reach->mount_namespace == NAMESPACE_OURS;
}

const char *reach_path(Reach *reach, const char *path) {
    bool passable = reach_is_passable(reach->arena, "/", path);
    bool may_get_covered = geteuid() == 0 && path_is_under(path, STAGE);
    if ((passable && !may_get_covered) || !have_namespace(reach))
        return passable ? path : NULL;
    const char *place = arena_format(reach->arena, STAGE "/%zu", reach->detours.count);
    *VEC_ADD(reach->arena, &reach->detours) = (Detour){open(path, O_PATH | O_CLOEXEC), place};
    return place;
}

static bool make_detour(Arena *arena, const Detour *detour) {
    struct stat status;
    if (fstat(detour->source, &status) != 0)
        return false;
    int made = S_ISDIR(status.st_mode) ? mkdir(detour->place, 0755)
                                       : mknod(detour->place, S_IFREG | 0644, 0);
    const char *source = arena_format(arena, "/proc/self/fd/%d", detour->source);
    return made == 0 && mount(source, detour->place, NULL, MS_BIND | MS_REC, NULL) == 0;
}

bool reach_drop_root(const Reach *reach, Error *error) {
    if (geteuid() != 0)
        return true;
    if (reach->detours.count && mount("stage", STAGE, "tmpfs", MS_NOSUID, "mode=755") != 0)
        return fail_errno(error, "cannot mount a private " STAGE);
    VEC_EACH (detour, &reach->detours)
        if (!make_detour(reach->arena, detour))
            return fail_errno(error, "cannot bind a loan or a mount at %s", detour->place);
    return (setgroups(0, NULL) == 0 && setresgid(NOBODY, NOBODY, NOBODY) == 0 &&
            setresuid(NOBODY, NOBODY, NOBODY) == 0) ||
           fail_errno(error, "run pargrade as an ordinary user, since root cannot become user %d",
                      NOBODY);
}
