#include "sandbox/view.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "sandbox/tree.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

// bubblewrap takes 9,000 arguments, and a copy needs five.
enum { MAX_LENT_SINGLY = 1500 };
// Below this size a copy is quicker than a mount.
#define SMALL_FILE (128 * KIB)

// bubblewrap reads the descriptor and closes it.
static void add_copy(HostView *view, int fd, bool executable, const char *place) {
    VIEW_ADD(view, "--perms", executable ? "0755" : "0644", "--file",
             arena_format(view->arena, "%d", fd), place);
}

bool view_add_text(HostView *view, const char *text, const char *place, Error *error) {
    int fd = memfd_create("text", 0);
    if (fd < 0 || !fd_write_all(fd, bytes_of(text)) || lseek(fd, 0, SEEK_SET) != 0)
        return fail_errno(error, "cannot make %s", place);
    add_copy(view, fd, false, place);
    return true;
}

static bool is_open_throughout(Arena *arena, const char *path, int depth) {
    struct stat status;
    if (geteuid() != 0)
        return true;
    if (depth > TREE_MAX_DEPTH || lstat(path, &status) != 0 || !reach_is_open(&status))
        return false;
    SCOPED(error_dispose) Error ignored = {0};
    Strings names = {0};
    if (S_ISDIR(status.st_mode) && !fs_list(&names, arena, path, &ignored))
        return false;
    VEC_EACH (name, &names)
        if (!is_open_throughout(arena, path_join(arena, path, *name), depth + 1))
            return false;
    return true;
}

static bool lend(HostView *view, const char *path, const char *place, Error *error);

static bool lend_entries(HostView *view, const char *path, const char *place, Error *error) {
    Arena *arena = view->arena;
    Strings names = {0};
    if (!fs_list(&names, arena, path, error))
        return false;
    view->lent_singly += names.count;
    if (view->lent_singly > MAX_LENT_SINGLY)
        return fail(error,
                    "%s: more than %d files would have to be copied, because only root can read "
                    "them; open them with chmod -R o+rX, or run pargrade as an ordinary user",
                    path, MAX_LENT_SINGLY);
    VIEW_ADD(view, "--dir", place);
    VEC_EACH (name, &names)
        if (!lend(view, path_join(arena, path, *name), path_join(arena, place, *name), error))
            return false;
    return true;
}

static bool lend(HostView *view, const char *path, const char *place, Error *error) {
    char target[PATH_MAX] = {0};
    if (readlink(path, target, sizeof target - 1) > 0) {
        VIEW_ADD(view, "--symlink", target, place);
        return true;
    }
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(error, "cannot lend %s", path);
    bool is_small = S_ISREG(status.st_mode) && (size_t)status.st_size < SMALL_FILE;
    bool may_bind = !is_small && is_open_throughout(view->arena, path, 0);
    const char *source = may_bind ? reach_path(&view->reach, path) : NULL;
    if (source) {
        VIEW_ADD(view, "--ro-bind", source, place);
        return true;
    }
    if (S_ISDIR(status.st_mode))
        return lend_entries(view, path, place, error);
    if (!S_ISREG(status.st_mode))
        return fail(error, "cannot lend %s: it is neither a file nor a folder", path);
    int fd = open(path, O_RDONLY);
    if (fd < 0)
        return fail_errno(error, "cannot lend %s", path);
    add_copy(view, fd, status.st_mode & S_IXUSR, place);
    return true;
}

bool view_add_loan(HostView *view, const char *path, const char *place, Error *error) {
    const char *source = path_resolve(view->arena, path);
    return source ? lend(view, source, place, error) : fail_errno(error, "cannot lend %s", path);
}
