#include "sandbox/box.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "sandbox/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

// A walk ends here even while a program keeps adding entries.
enum { MAX_VISITS = 200000 };

static bool name_path(Message *request, const char *path) {
    return path_stays_inside(path) &&
           snprintf(request->text, sizeof request->text, "%s", path) < (int)sizeof request->text;
}

// The init makes the file, so that it belongs to the box's user.
static bool create(Message *answer, Sandbox *box, const char *path, bool executable, Error *error) {
    Message request = {.kind = MESSAGE_CREATE, .mode = executable ? 0755 : 0644};
    if (!name_path(&request, path))
        return fail(error, "\"%s\" is not a path within the sandbox", path);
    return box_ask(answer, box, &request, error);
}

// Files of ours that fill the disk must not become the program's SANDBOX_DISK_LIMIT.
static bool finish_put(Sandbox *box, const char *path, bool written, size_t size, Error *error) {
    if (!written && errno != ENOSPC)
        return fail_errno(error, "cannot write %s in the sandbox", path);
    box->given += size;
    if (written && (box->given <= box->policy.disk / 2 ||
                    box_area_use(box, AREA_WORK).bytes <= box->policy.disk))
        return true;
    SCOPED(arena_dispose) Arena arena = {0};
    return fail(error, "%s does not fit into the sandbox, whose disk limit is %s", path,
                format_size(&arena, box->policy.disk));
}

bool sandbox_put(Sandbox *sandbox, const char *path, Bytes content, bool executable, Error *error) {
    SCOPED(message_dispose) Message file = {0};
    return create(&file, sandbox, path, executable, error) &&
           finish_put(sandbox, path, fd_write_all(file.fds[0], content), content.size, error);
}

bool sandbox_put_file(Sandbox *sandbox, const char *path, const char *host_path, bool executable,
                      Error *error) {
    SCOPED(fd_dispose) int source = open(host_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (source < 0 || fstat(source, &status) != 0)
        return fail_errno(error, "cannot read %s", host_path);
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s is not a regular file", host_path);
    SCOPED(message_dispose) Message file = {0};
    if (!create(&file, sandbox, path, executable, error))
        return false;
    ssize_t count;
    do
        count = sendfile(file.fds[0], source, NULL, GIB);
    while (count > 0 || (count < 0 && errno == EINTR));
    return finish_put(sandbox, path, count == 0, (size_t)status.st_size, error);
}

int sandbox_open(Sandbox *sandbox, const char *path) {
    if (path_stays_inside(path))
        return tree_open_file(sandbox->views[VIEW_ROOT], path);
    errno = ENOENT;
    return -1;
}

SandboxFileStatus sandbox_get(Buf *out, Sandbox *sandbox, const char *path, size_t limit) {
    SCOPED(fd_dispose) int fd = sandbox_open(sandbox, path);
    if (fd < 0)
        return errno == ENOENT ? SANDBOX_FILE_ABSENT : SANDBOX_FILE_IRREGULAR;
    struct stat status;
    if (fstat(fd, &status) != 0 || !fd_read_up_to(out, fd, limit))
        return SANDBOX_FILE_IRREGULAR;
    return (size_t)status.st_size > limit ? SANDBOX_FILE_CUT : SANDBOX_FILE_READ;
}

typedef struct {
    Arena arena;
    Strings *paths; // NULL when only the sums are wanted
    AreaUse use;
    size_t length;
} Walk;

static void walk_folder(Walk *walk, int parent, const char *name, const char *path, int depth) {
    DIR *listing = depth <= TREE_MAX_DEPTH ? tree_listing(parent, name) : NULL;
    if (!listing)
        return;
    for (const char *entry; walk->use.entries < MAX_VISITS && (entry = tree_next(listing));) {
        struct stat status;
        walk->use.entries++;
        if (fstatat(dirfd(listing), entry, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        const char *below = walk->paths ? path_join(&walk->arena, path, entry) : "";
        if (S_ISDIR(status.st_mode)) {
            walk_folder(walk, dirfd(listing), entry, below, depth + 1);
            continue;
        }
        walk->use.bytes += (size_t)status.st_blocks * 512 / (status.st_nlink ? status.st_nlink : 1);
        if (__builtin_add_overflow(walk->length, (size_t)status.st_size, &walk->length))
            walk->length = SIZE_MAX;
        if (walk->paths)
            strings_add(&walk->arena, walk->paths, below);
    }
    closedir(listing);
}

static void walk_dispose(Walk *walk) {
    arena_dispose(&walk->arena);
}

void sandbox_list(Strings *out, Arena *arena, Sandbox *sandbox, const char *folder, size_t limit) {
    Strings paths = {0};
    SCOPED(walk_dispose) Walk walk = {.paths = &paths};
    if (path_stays_inside(folder))
        walk_folder(&walk, sandbox->views[VIEW_ROOT], folder, "", 0);
    strings_sort(&paths);
    for (size_t i = 0; i < paths.count && i < limit; i++)
        strings_add(arena, out, paths.items[i]);
}

void sandbox_clear(Sandbox *sandbox, const char *folder) {
    Message request = {.kind = MESSAGE_CLEAR};
    SCOPED(message_dispose) Message answer = {0};
    // A box that is broken says so at its next command.
    SCOPED(error_dispose) Error ignored = {0};
    if (name_path(&request, folder))
        box_ask(&answer, sandbox, &request, &ignored);
}

static Walk walk_area(const Sandbox *box, Area area) {
    Walk walk = {0};
    // Nothing can be looked up in a folder that the program has closed, not even ".".
    if (fchmod(box->areas[area], 0755) == 0)
        walk_folder(&walk, box->areas[area], ".", "", 0);
    return walk;
}

AreaUse box_area_use(const Sandbox *box, Area area) {
    if (box->policy.unsandboxed)
        return walk_area(box, area).use;
    struct statfs status;
    if (fstatfs(box->areas[area], &status) != 0)
        return (AreaUse){0};
    return (AreaUse){(status.f_blocks - status.f_bfree) * (size_t)status.f_bsize,
                     status.f_files - status.f_ffree};
}

size_t box_area_length(const Sandbox *box, Area area) {
    return walk_area(box, area).length;
}
