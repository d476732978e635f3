#include "sandbox/own_user.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "sandbox/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define VARIABLE "PARGRADE_BOX_USERS"
// Below 65,536, which is all that some containers have.
enum { FIRST_USER = 20000, USER_COUNT = 40000 };
enum { PATIENCE = 10 };

bool sandbox_changes_users(void) {
    const char *folder = getenv(VARIABLE);
    return folder && folder[0];
}

typedef VEC(pid_t) Pids;

// A process whose first thread has ended looks like a zombie, but for its count of threads.
static Pids processes_of(Arena *arena, uid_t user) {
    const char *owner = arena_format(arena, "\nUid:\t%u\t", user);
    Strings all = {0};
    Pids pids = {0};
    kernel_list_numbers(&all, arena, AT_FDCWD, "/proc");
    VEC_EACH (pid, &all) {
        const char *status =
            kernel_read(arena, AT_FDCWD, arena_format(arena, "/proc/%s/status", *pid));
        bool ended = strstr(status, "\nState:\tZ") && strstr(status, "\nThreads:\t1\n");
        if (strstr(status, owner) && !ended)
            *VEC_ADD(arena, &pids) = (pid_t)kernel_column(*pid, 0);
    }
    return pids;
}

static bool is_in_use(uid_t user) {
    SCOPED(arena_dispose) Arena arena = {0};
    return getpwuid(user) || getgrgid(user) || processes_of(&arena, user).count;
}

// The folder stays, so that no later box gets a user who may have left something behind.
static bool claim_user(Launch *launch, Arena *arena, const char *folder, Error *error) {
    for (uid_t i = 0; i < USER_COUNT; i++) {
        uid_t user = FIRST_USER + ((uid_t)getpid() + i) % USER_COUNT;
        const char *claim = arena_format(arena, "%s/%u", folder, user);
        if (mkdir(claim, 0700) != 0) {
            if (errno != EEXIST)
                return fail_errno(error, "cannot make %s", claim);
        } else if (!is_in_use(user)) {
            launch->user = user;
            launch->root = path_join(arena, claim, "box");
            return (chown(claim, 0, user) == 0 && chmod(claim, 0750) == 0) ||
                   fail_errno(error, "cannot give a box to user %u", user);
        }
    }
    return fail(error, "all %d users have been used; empty %s", USER_COUNT, folder);
}

static bool make_open_folders(Arena *arena, const char *path, Error *error) {
    return fs_is_folder(path) || (make_open_folders(arena, path_folder(arena, path), error) &&
                                  ((mkdir(path, 0755) == 0 && chmod(path, 0755) == 0) ||
                                   fail_errno(error, "cannot make %s", path)));
}

static bool copy_file(Arena *arena, const char *place, const char *path, Error *error) {
    struct stat status;
    if (!make_open_folders(arena, path_folder(arena, place), error))
        return false;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return (link(path, place) == 0 && chmod(place, 0644) == 0) ||
               fail_errno(error, "cannot lend %s", path);
    SCOPED(fd_dispose) int from = open(path, O_RDONLY | O_CLOEXEC);
    SCOPED(fd_dispose) int to = open(place, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);
    ssize_t sent = from < 0 || to < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(to, from, NULL, GIB);
    return (sent == 0 && fchmod(to, 0755) == 0) || fail_errno(error, "cannot lend %s", path);
}

static bool copy_loan(Arena *arena, const char *place, const char *path, Error *error) {
    Strings names = {0};
    if (!fs_is_folder(path))
        return copy_file(arena, place, path, error);
    if (!make_open_folders(arena, place, error) || !fs_list_tree(&names, arena, path, error))
        return false;
    VEC_EACH (name, &names)
        if (!copy_file(arena, path_join(arena, place, *name), path_join(arena, path, *name), error))
            return false;
    return true;
}

bool own_user_make_root(Launch *launch, Arena *arena, Error *error) {
    static const char *const writable[] = {"work", "log", "probe", "tmp"};
    const char *folder = path_resolve(arena, getenv(VARIABLE));
    struct stat status;
    if (geteuid() != 0 || !folder || stat(folder, &status) != 0 || status.st_uid != 0 ||
        (status.st_mode & (S_IWGRP | S_IWOTH | S_IXOTH)) != S_IXOTH)
        return fail(error, VARIABLE " is for root, and names a folder of root's with mode 711");
    if (!claim_user(launch, arena, folder, error))
        return false;
    const char *lent = path_join(arena, launch->root, "lent"), *init = launch->init;
    launch->init = path_join(arena, launch->root, path_name(init));
    if (!make_open_folders(arena, lent, error) || !copy_file(arena, launch->init, init, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(writable); i++) {
        const char *path = path_join(arena, launch->root, writable[i]);
        if (mkdir(path, 0700) != 0 || chown(path, launch->user, launch->user) != 0)
            return fail_errno(error, "cannot make %s", path);
    }
    VEC_EACH (loan, &launch->policy->loans)
        if (!copy_loan(arena, path_join(arena, lent, loan->name), loan->path, error))
            return false;
    return true;
}

bool own_user_become(uid_t user, Error *error) {
    return (chdir("/") == 0 && setgroups(0, NULL) == 0 && setresgid(user, user, user) == 0 &&
            setresuid(user, user, user) == 0) ||
           fail_errno(error, "cannot become user %u", user);
}

void own_user_end_processes(uid_t user) {
    for (double deadline = clock_seconds() + PATIENCE; clock_seconds() < deadline;) {
        SCOPED(arena_dispose) Arena arena = {0};
        Pids pids = processes_of(&arena, user);
        if (!pids.count)
            return;
        VEC_EACH (pid, &pids)
            kill(*pid, SIGKILL);
    }
}
