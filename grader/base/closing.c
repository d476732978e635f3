#include "base/closing.h"

#include "base/fs.h"
#include "base/path.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool others_may(const char *path, mode_t rights) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & rights);
}

bool is_open_to_others(const char *path) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *real = path_resolve(&arena, path);
    if (!real || !others_may(real, fs_is_folder(real) ? S_IXOTH : S_IROTH))
        return false;
    for (const char *above = path_folder(&arena, real); strlen(above) > 1;
         above = path_folder(&arena, above))
        if (!others_may(above, S_IXOTH))
            return false;
    return true;
}

// With an access list, the group's bits bound the rights of everyone who is listed.
static bool is_shared_on_purpose(const char *path, const struct stat *status) {
    return (status->st_mode & (S_ISGID | S_IWGRP)) || status->st_gid != getegid() ||
           getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
}

bool close_to_others(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    mode_t taken = is_shared_on_purpose(path, &status) ? S_IRWXO : S_IRWXO | S_IRWXG;
    return !(status.st_mode & taken) || chmod(path, status.st_mode & ALLPERMS & ~taken) == 0;
}

bool make_closed_folder(const char *path, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (fs_is_folder(path))
        return true;
    if (!fs_make_folders(path_folder(&arena, path), 0777, error) ||
        !fs_make_folders(path, 0770, error))
        return false;
    // Some file systems have no modes to change.
    close_to_others(path);
    return true;
}

bool write_closed_file(const char *path, Bytes bytes, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *real = path_resolve(&arena, path), *target = real ? real : path;
    // A new file gets its folder's group only where that has the set-group-id bit.
    struct stat folder;
    bool is_shared = stat(path_join(&arena, path_folder(&arena, target), "."), &folder) == 0 &&
                     (folder.st_mode & S_ISGID);
    return fs_write(target, bytes, is_shared ? 0660 : 0600, error);
}
