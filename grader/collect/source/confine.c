#include "source/confine.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "source/repository.h"

#include <errno.h>
#include <fts.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static bool leads_under(Arena *arena, const char *path, const char *folder) {
    const char *real = path_resolve(arena, path);
    return real && path_is_under(real, folder);
}

// In a clone that staff made, the links that a student committed belong to staff.
static bool leaves_work_tree(Arena *arena, const char *link, const char *ours) {
    for (const char *top = path_folder(arena, link); strlen(top) > 1; top = path_folder(arena, top))
        if (repository_is_work_tree(top))
            return !leads_under(arena, link, top) && !leads_under(arena, ours, top);
    return false;
}

static bool check_link(Arena *arena, const char *link, uid_t owner, const char *ours,
                       Error *error) {
    struct stat target;
    bool to_another =
        owner != 0 && owner != geteuid() && stat(link, &target) == 0 && target.st_uid != owner;
    return (!to_another && !leaves_work_tree(arena, link, ours)) ||
           fail_input(error,
                      "%s is a link that leads %s; put the work in its place, or name the real "
                      "path in the roster",
                      text_shown(arena, link),
                      to_another ? "to another user's files" : "out of its repository");
}

// A link's target can pass through further links.
static bool check_steps(Arena *arena, const char *path, const char *ours, int *links,
                        Error *error) {
    const char *folder = path_resolve(arena, path[0] == '/' ? "/" : ".");
    Strings steps = {0};
    strings_split(arena, &steps, path, "/");
    for (size_t i = 0; folder && i < steps.count; i++) {
        const char *step = path_join(arena, folder, steps.items[i]);
        char target[PATH_MAX + 1] = "";
        struct stat status;
        if (lstat(step, &status) == 0 && readlink(step, target, PATH_MAX) > 0 &&
            !((++*links <= MOST_LINKS || fail(error, "too many links lead to it")) &&
              check_link(arena, step, status.st_uid, ours, error) &&
              check_steps(arena, path_join(arena, folder, target), ours, links, error)))
            return false;
        folder = path_resolve(arena, step);
    }
    return true;
}

bool confine_path(const char *path, const char *ours, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    return check_steps(&arena, path, ours, &(int){0}, error);
}

// The folder that a repository elsewhere names as the checkout: a linked work tree is listed in
// its "worktrees", and a submodule's has core.worktree. Nobody else can write there. Or NULL.
static const char *named_checkout(Arena *arena, git_repository *repository, const char *own,
                                  const char *common) {
    SCOPED(buf_dispose) Buf line = {0};
    SCOPED(error_dispose) Error ignored = {0};
    if (!string_equal(own, common)) {
        if (!string_equal(path_folder(arena, own), path_join(arena, common, "worktrees")) ||
            !fs_read(&line, path_join(arena, own, "gitdir"), PATH_MAX, &ignored))
            return NULL;
        return path_folder(arena, path_join(arena, own, buf_text(&line)));
    }
    git_config *config = NULL;
    const char *named = NULL;
    if (git_repository_config_snapshot(&config, repository) == 0 &&
        git_config_get_string(&named, config, "core.worktree") == 0)
        named = path_join(arena, own, named);
    git_config_free(config);
    return named;
}

// A folder that cannot be listed could hide a link.
static bool check_no_links(Arena *arena, const char *store, Error *error) {
    char *places[] = {path_join(arena, store, "objects"), path_join(arena, store, "refs"),
                      path_join(arena, store, "packed-refs"), NULL};
    FTS *walk = fts_open(places, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return fail_errno(error, "cannot read the git repository");
    bool sound = true;
    for (const FTSENT *entry; sound && (entry = fts_read(walk));) {
        const char *name = entry->fts_path + strlen(store) + 1;
        if (entry->fts_info == FTS_SL || entry->fts_info == FTS_SLNONE)
            sound = fail_input(error,
                               "\"%s\" in its git repository is a link, which could lead to "
                               "another's work; put a clone there",
                               text_shown(arena, name));
        else if (entry->fts_errno && entry->fts_errno != ENOENT)
            sound = fail(error,
                         "cannot read \"%s\" in its git repository: %s; check that the user who "
                         "grades may read it",
                         text_shown(arena, name), strerror(entry->fts_errno));
    }
    fts_close(walk);
    return sound;
}

bool confine_repository(git_repository *repository, const char *path, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *top = path_resolve(&arena, path);
    const char *own = path_resolve(&arena, git_repository_path(repository));
    const char *common = path_resolve(&arena, git_repository_commondir(repository));
    if (!top || !own || !common)
        return fail(error, "it changed while it was read; try again");
    if (!path_is_under(own, top) || !path_is_under(common, top)) {
        const char *checkout = named_checkout(&arena, repository, own, common);
        if (!checkout || !string_equal(path_resolve(&arena, checkout), top))
            return fail_input(error, "it points at a git repository elsewhere that is not its own; "
                                     "put a clone there, or name that repository in the roster");
    }
    if (!check_no_links(&arena, common, error))
        return false;
    struct stat status;
    return stat(path_join(&arena, common, "objects/info/alternates"), &status) != 0 ||
           (S_ISREG(status.st_mode) && !status.st_size) ||
           fail_input(error, "it borrows objects from another git repository; run `git repack -a "
                             "-d` in it, then remove objects/info/alternates");
}
