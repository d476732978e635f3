#include "sandbox/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int close_and_pass(int fd, int result) {
    int reason = errno;
    close(fd);
    errno = reason;
    return result;
}

// The handle pins the entry, so what is checked is what gets opened. It is closed.
static int open_handle(int handle, mode_t type) {
    struct stat status;
    if (fstat(handle, &status) != 0 || (status.st_mode & S_IFMT) != type) {
        errno = ELOOP;
        return close_and_pass(handle, -1);
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", handle);
    mode_t needed = type == S_IFDIR ? S_IRWXU : S_IRUSR;
    if ((status.st_mode & needed) != needed)
        chmod(path, (status.st_mode & ACCESSPERMS) | needed);
    return close_and_pass(handle, open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

int tree_open_entry(int folder, const char *name, mode_t type) {
    int handle = openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    return handle < 0 ? -1 : open_handle(handle, type);
}

static int step_down(int folder, const char *step, size_t length, bool make) {
    char name[NAME_MAX + 1] = ".";
    if (length > NAME_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    if (length)
        snprintf(name, sizeof name, "%.*s", (int)length, step);
    int below = tree_open_entry(folder, name, S_IFDIR);
    if (below >= 0 || !make)
        return below;
    unlinkat(folder, name, 0);
    return mkdirat(folder, name, 0755) == 0 ? tree_open_entry(folder, name, S_IFDIR) : -1;
}

int tree_open_parent(const char **name, int root, const char *path, bool make) {
    int folder = fcntl(root, F_DUPFD_CLOEXEC, 0);
    for (const char *slash; folder >= 0 && (slash = strchr(path, '/')); path = slash + 1)
        folder = close_and_pass(folder, step_down(folder, path, (size_t)(slash - path), make));
    *name = path[0] ? path : ".";
    return folder;
}

int tree_open(int root, const char *path, mode_t type) {
    const char *name;
    int folder = tree_open_parent(&name, root, path, false);
    return folder < 0 ? -1 : close_and_pass(folder, tree_open_entry(folder, name, type));
}

int tree_open_file(int root, const char *path) {
    struct open_how how = {.flags = O_PATH | O_CLOEXEC,
                           .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
    int handle = (int)syscall(__NR_openat2, root, path, &how, sizeof how);
    if (handle >= 0)
        return open_handle(handle, S_IFREG);
    return errno == ENOENT ? -1 : tree_open(root, path, S_IFREG);
}

DIR *tree_listing(int folder, const char *name) {
    int fd = tree_open(folder, name, S_IFDIR);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing && fd >= 0)
        close(fd);
    return listing;
}

const char *tree_next(DIR *listing) {
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}
