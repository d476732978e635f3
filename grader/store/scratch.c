#include "store/scratch.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// A folder this young may belong to a process that has not taken its lock yet.
enum { YOUNG_SECONDS = 60 };

// Record locks work on NFS, and workers do not inherit them.
LockOutcome lock_try(int *fd, const char *path, Error *error) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    *fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*fd >= 0 && fcntl(*fd, F_SETLK, &whole) == 0)
        return LOCK_TAKEN;
    bool busy = *fd >= 0 && (errno == EAGAIN || errno == EACCES);
    if (!busy)
        error_set_errno(error, "cannot lock %s", path);
    fd_dispose(fd);
    return busy ? LOCK_BUSY : LOCK_FAILED;
}

static void sweep(Arena *arena, const char *parent) {
    SCOPED(error_dispose) Error ignored = {0};
    Strings names = {0};
    fs_list(&names, arena, parent, &ignored);
    VEC_EACH (name, &names) {
        const char *folder = path_join(arena, parent, *name);
        SCOPED(fd_dispose) int lock = -1;
        struct stat status;
        if (stat(folder, &status) == 0 && clock_unix_time() - status.st_mtime > YOUNG_SECONDS &&
            lock_try(&lock, path_join(arena, folder, "lock"), &ignored) == LOCK_TAKEN)
            fs_remove_tree(folder);
    }
}

bool scratch_folder_open(ScratchFolder *out, Arena *arena, const char *state_folder, Error *error) {
    const char *parent = path_join(arena, state_folder, "tmp");
    char *path;
    *out = (ScratchFolder){.lock = -1};
    sweep(arena, parent);
    if (!fs_make_folders(parent, 0777, error) ||
        !fs_make_temporary(&path, arena, parent, "", error))
        return false;
    out->path = path;
    return lock_try(&out->lock, path_join(arena, path, "lock"), error) == LOCK_TAKEN;
}

void scratch_folder_dispose(ScratchFolder *folder) {
    if (!folder->path)
        return;
    fd_dispose(&folder->lock);
    fs_remove_tree(folder->path);
    folder->path = NULL;
}
