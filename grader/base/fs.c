#include "base/fs.h"

#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_CHUNK = 65536, MAX_TREE_DEPTH = 32 };

bool fs_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool fs_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool fs_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool fd_read_up_to(Buf *out, int fd, size_t limit) {
    char chunk[READ_CHUNK];
    while (limit) {
        ssize_t count = read(fd, chunk, limit < sizeof chunk ? limit : sizeof chunk);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return count == 0;
        buf_add(out, (Bytes){chunk, (size_t)count});
        limit -= (size_t)count;
    }
    return true;
}

bool fd_write_all(int fd, Bytes bytes) {
    while (bytes.size) {
        ssize_t count = write(fd, bytes.data, bytes.size);
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0)
            bytes = bytes_slice(bytes, (size_t)count, bytes.size);
    }
    return true;
}

bool fs_read(Buf *out, const char *path, size_t limit, Error *error) {
    // O_NONBLOCK: opening a FIFO would otherwise wait for a writer.
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return fail_errno(error, "cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        return fail_input(error, "%s is not a regular file", path);
    if ((size_t)status.st_size > limit)
        return fail_input(error, "%s is larger than the limit of %zu bytes", path, limit);
    buf_reserve(out, (size_t)status.st_size);
    return fd_read_up_to(out, fd, limit) || fail_errno(error, "cannot read %s", path);
}

bool fs_write(const char *path, Bytes bytes, mode_t mode, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *folder = path_folder(&arena, path);
    if (!fs_make_folders(folder, 0777, error))
        return false;
    char *temporary = path_join(&arena, folder, ".part-XXXXXX");
    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return fail_errno(error, "cannot write %s", path);
    bool written = fd_write_all(fd, bytes) && fchmod(fd, mode) == 0;
    if (close(fd) == 0 && written && rename(temporary, path) == 0)
        return true;
    error_set_errno(error, "cannot write %s", path);
    unlink(temporary);
    return false;
}

bool fs_make_folders(const char *path, mode_t mode, Error *error) {
    if (!path[0] || fs_is_folder(path))
        return true;
    SCOPED(arena_dispose) Arena arena = {0};
    if (!fs_make_folders(path_folder(&arena, path), mode, error))
        return false;
    if (mkdir(path, mode) == 0 || (errno == EEXIST && fs_is_folder(path)))
        return true;
    return fail_errno(error, "cannot make the folder %s", path);
}

bool fs_make_temporary(char **out, Arena *arena, const char *parent, const char *prefix,
                       Error *error) {
    if (!parent)
        parent = getenv("TMPDIR");
    if (!parent || !parent[0])
        parent = "/tmp";
    *out = arena_format(arena, "%s/%sXXXXXX", parent, prefix);
    return mkdtemp(*out) || fail_errno(error, "cannot make a temporary folder in %s", parent);
}

bool fs_list(Strings *out, Arena *arena, const char *folder, Error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return fail_errno(error, "cannot list %s", folder);
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (!string_equal(entry->d_name, ".") && !string_equal(entry->d_name, ".."))
            strings_add(arena, out, entry->d_name);
    closedir(listing);
    strings_sort(out);
    return true;
}

static bool list_below(Strings *out, Arena *arena, const char *root, const char *below, int depth,
                       Error *error) {
    const char *folder = path_join(arena, root, below);
    if (depth > MAX_TREE_DEPTH)
        return fail_input(error, "%s is more than %d folders deep; is there a link that loops?",
                          folder, MAX_TREE_DEPTH);
    Strings names = {0};
    if (!fs_list(&names, arena, folder[0] ? folder : ".", error))
        return false;
    VEC_EACH (name, &names) {
        const char *relative = path_join(arena, below, *name);
        const char *path = path_join(arena, root, relative);
        if (fs_is_file(path))
            strings_add(arena, out, relative);
        else if (fs_is_folder(path) && !list_below(out, arena, root, relative, depth + 1, error))
            return false;
    }
    return true;
}

bool fs_list_tree(Strings *out, Arena *arena, const char *folder, Error *error) {
    if (!list_below(out, arena, folder, "", 0, error))
        return false;
    strings_sort(out);
    return true;
}

static void remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || (errno != EISDIR && errno != EPERM))
        return;
    if (fchmodat(parent, name, 0700, AT_SYMLINK_NOFOLLOW) != 0 && errno == ENOENT)
        return;
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing) {
        fd_dispose(&fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (!string_equal(entry->d_name, ".") && !string_equal(entry->d_name, ".."))
            remove_at(fd, entry->d_name);
    closedir(listing);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void fs_remove_tree(const char *path) {
    remove_at(AT_FDCWD, path);
}
