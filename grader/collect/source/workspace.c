#include "source/workspace.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DAY = 24 * 60 * 60 };
static const char PREFIX[] = "pargrade-fetch-";

static bool is_abandoned(Arena *arena, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    SCOPED(fd_dispose) int lock = open(path_join(arena, path, "lock"), O_RDWR | O_CLOEXEC);
    // Age settles it where the file system has no locks, or the owner died before it took one.
    return (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) ||
           clock_unix_time() - status.st_mtime > DAY;
}

static bool sweep(const char *parent, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings names = {0};
    if (!fs_list(&names, &arena, parent, error))
        return false;
    VEC_EACH (name, &names) {
        const char *path = path_join(&arena, parent, *name);
        if (string_starts_with(*name, PREFIX) && is_abandoned(&arena, path))
            fs_remove_tree(path);
    }
    return true;
}

bool workspace_init(Workspace *out, Arena *arena, const char *parent, Error *error) {
    char *path;
    if (!fs_make_folders(parent, 0777, error) || !sweep(parent, error) ||
        !fs_make_temporary(&path, arena, parent, PREFIX, error))
        return false;
    // The lock gets its name once it is held, so that no sweep finds it free.
    const char *unnamed = path_join(arena, path, "lock.new");
    *out = (Workspace){path, open(unnamed, O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    if (out->lock < 0)
        return fail_errno(error, "cannot write in %s", parent);
    if (flock(out->lock, LOCK_EX | LOCK_NB) == 0)
        rename(unnamed, path_join(arena, path, "lock"));
    return true;
}

void workspace_dispose(Workspace *workspace) {
    if (!workspace->path)
        return;
    // First, because NFS keeps a folder that holds an open file.
    fd_dispose(&workspace->lock);
    fs_remove_tree(workspace->path);
}
