#include "source/files.h"

#include "base/path.h"
#include "base/text.h"
#include "source/unpack.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_FLAGS = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, PIECE_SIZE = 65536 };

typedef struct {
    Tree *tree;
    const char *root; // without links
    struct stat ours[2];
} Walk;

typedef struct {
    int fd;
    const char *path;
    char piece[PIECE_SIZE];
} OpenFile;

// Not the student's failure: what cannot be read may be the answer, and a right one.
static bool fail_to_read(const char *path, Error *error) {
    int cause = errno;
    SCOPED(arena_dispose) Arena arena = {0};
    return fail(error, "cannot read %s: %s%s", text_shown(&arena, path), strerror(cause),
                cause == EACCES ? "; let the user who grades read it" : "");
}

static bool read_piece(Bytes *out, void *context, Error *error) {
    OpenFile *file = context;
    ssize_t count = TEMP_FAILURE_RETRY(read(file->fd, file->piece, sizeof file->piece));
    *out = (Bytes){file->piece, count < 0 ? 0 : (size_t)count};
    return count >= 0 || fail_to_read(file->path, error);
}

static bool add_open_file(Tree *tree, int fd, const char *path, Error *error) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return fail_to_read(path, error);
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s changed while it was read; try again",
                    text_shown(&tree->arena, path));
    OpenFile file;
    file.fd = fd;
    file.path = path;
    bool executable = !tree->single_file && (status.st_mode & S_IXUSR);
    return tree_add_file(
        tree, path, &(FileSource){read_piece, &file, (size_t)status.st_size, executable}, error);
}

static bool add_link(const Walk *walk, int folder, const char *path, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    char *target = arena_alloc(&arena, PATH_MAX + 1);
    if (readlinkat(folder, path_name(path), target, PATH_MAX) < 0)
        return fail_to_read(path, error);
    const char *real = target[0] == '/' ? path_resolve(&arena, target) : NULL;
    const char *inside = real && path_is_under(real, walk->root)
                             ? arena_format(&arena, "./%s", real + strlen(walk->root))
                             : NULL;
    return tree_add_link(walk->tree, path, target, inside, error);
}

static bool is_ours(const Walk *walk, const struct stat *status) {
    for (size_t i = 0; i < COUNT_OF(walk->ours); i++)
        if (status->st_dev == walk->ours[i].st_dev && status->st_ino == walk->ours[i].st_ino)
            return true;
    return false;
}

static bool add_folder(const Walk *walk, int fd, const char *path, Error *error);

static bool add_entry(const Walk *walk, int folder, const char *path, Error *error) {
    struct stat status;
    if (fstatat(folder, path_name(path), &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT || fail_to_read(path, error); // an editor's file may be gone by now
    if (!tree_admit(walk->tree, path, error))
        return false;
    if (S_ISLNK(status.st_mode))
        return add_link(walk, folder, path, error);
    if (!S_ISREG(status.st_mode) && (!S_ISDIR(status.st_mode) || is_ours(walk, &status)))
        return true;
    SCOPED(fd_dispose) int fd = openat(folder, path_name(path), READ_FLAGS | O_NOFOLLOW);
    if (fd < 0)
        return errno == ENOENT || fail_to_read(path, error);
    return S_ISDIR(status.st_mode) ? add_folder(walk, fd, path, error)
                                   : add_open_file(walk->tree, fd, path, error);
}

static bool add_listing(const Walk *walk, DIR *listing, const char *path, Error *error) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry)
            return !errno || fail_to_read(path, error);
        SCOPED(arena_dispose) Arena arena = {0};
        if (tree_keeps_name(entry->d_name) &&
            !add_entry(walk, dirfd(listing), path_join(&arena, path, entry->d_name), error))
            return false;
    }
}

static bool add_folder(const Walk *walk, int fd, const char *path, Error *error) {
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    DIR *listing = copy < 0 ? NULL : fdopendir(copy);
    bool added = listing ? add_listing(walk, listing, path, error) : fail_to_read(path, error);
    if (listing)
        closedir(listing);
    else
        fd_dispose(&copy);
    return added;
}

bool files_read_folder(Tree *tree, const char *path, const char *scratch, Error *error) {
    Walk walk = {.tree = tree, .root = path_resolve(&tree->arena, path)};
    SCOPED(fd_dispose) int fd = walk.root ? open(walk.root, READ_FLAGS | O_DIRECTORY) : -1;
    if (fd < 0)
        return fail_to_read("the folder", error);
    stat(tree->batch.objects, &walk.ours[0]);
    if (scratch)
        stat(scratch, &walk.ours[1]);
    return add_folder(&walk, fd, ".", error);
}

bool files_read_file(Tree *tree, const char *path, Error *error) {
    SCOPED(fd_dispose) int fd = open(path, READ_FLAGS);
    if (fd < 0)
        return fail_to_read("the file", error);
    if (unpack_is_archive(fd, path))
        return unpack_archive(tree, fd, error);
    tree->single_file = true;
    return add_open_file(tree, fd, path_name(path), error);
}

bool files_add_as(Tree *tree, const char *path, const char *name, Error *error) {
    SCOPED(fd_dispose) int fd = open(path, READ_FLAGS | O_NOFOLLOW);
    if (fd < 0)
        return fail_to_read(name, error);
    return tree_admit(tree, name, error) && add_open_file(tree, fd, name, error);
}

bool files_unpack(Tree *tree, const char *path, const char *name, Error *error) {
    SCOPED(fd_dispose) int fd = open(path, READ_FLAGS | O_NOFOLLOW);
    if (fd < 0)
        return fail_to_read(name, error);
    return unpack_archive(tree, fd, error) ||
           fail_within(error, "%s", text_shown(&tree->arena, name));
}
