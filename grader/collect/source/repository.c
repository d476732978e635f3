#include "source/repository.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "source/push.h"

#include <errno.h>
#include <sys/stat.h>

enum { MAX_BRANCHES_SHOWN = 10 };
static const char BRANCHES[] = "refs/heads/";
static const char FEEDBACK[] = "refs/heads/" FEEDBACK_BRANCHES;

const char *repository_complaint(void) {
    const git_error *last = git_error_last();
    return last && last->message ? last->message : "no reason given";
}

bool repository_start_library(Error *error) {
    static const int levels[] = {GIT_CONFIG_LEVEL_SYSTEM, GIT_CONFIG_LEVEL_XDG,
                                 GIT_CONFIG_LEVEL_GLOBAL};
    // Neither changes how objects are read; a blob that a partial clone lacks is an error.
    const char *extensions[] = {"worktreeconfig", "partialclone"};
    if (git_libgit2_init() < 0)
        return fail(error, "cannot start libgit2: %s", repository_complaint());
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, levels[i], "");
    // The check guards against hooks and filters in others' folders, and libgit2 runs neither.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, COUNT_OF(extensions));
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, (ssize_t)(4 * MIB));
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_SIZE, 2 * MIB);
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, 8 * MIB);
    return true;
}

void heads_add(Arena *arena, Heads *heads, const char *name, const git_oid *commit) {
    if (!git_oid_is_zero(commit) &&
        (string_equal(name, "HEAD") || string_starts_with(name, BRANCHES)))
        *VEC_ADD(arena, heads) = (Head){arena_strdup(arena, name), *commit};
}

static bool fail_to_choose(const Heads *heads, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf list = {0};
    Strings names = {0};
    VEC_EACH (head, heads)
        strings_add(&arena, &names, text_shown(&arena, head->name + strlen(BRANCHES)));
    strings_sort(&names);
    if (names.count > MAX_BRANCHES_SHOWN)
        names.count = MAX_BRANCHES_SHOWN;
    strings_join(&list, &names, ", ");
    return fail(error,
                "its default branch does not exist, and there are %zu others (%s%s); "
                "make one of them the default, or name it main",
                heads->count, buf_text(&list), names.count < heads->count ? ", ..." : "");
}

const Head *heads_find(const Heads *heads, const char *name) {
    VEC_EACH (head, heads)
        if (string_equal(head->name, name))
            return head;
    return NULL;
}

bool heads_may_hold_work(const Heads *heads, const Head *head) {
    if (!string_equal(head->name, "HEAD"))
        return !string_starts_with(head->name, FEEDBACK);
    bool on_feedback = false, on_work = false;
    VEC_EACH (other, heads)
        if (other != head && git_oid_equal(&other->commit, &head->commit))
            *(string_starts_with(other->name, FEEDBACK) ? &on_feedback : &on_work) = true;
    return on_work || !on_feedback;
}

static bool choose_among(const Head **out, const Heads *heads, Error *error) {
    static const char *const preferred[] = {"HEAD", "refs/heads/main", "refs/heads/master"};
    for (size_t i = 0; i < COUNT_OF(preferred); i++)
        if ((*out = heads_find(heads, preferred[i])))
            return true;
    *out = heads->count ? heads->items : NULL;
    return heads->count <= 1 || fail_to_choose(heads, error);
}

bool heads_choose(const Head **out, const Heads *heads, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Heads candidates = {0};
    const Head *chosen;
    VEC_EACH (head, heads)
        if (heads_may_hold_work(heads, head))
            *VEC_ADD(&arena, &candidates) = *head;
    if (!choose_among(&chosen, &candidates, error))
        return false;
    *out = chosen ? heads_find(heads, chosen->name) : NULL;
    return true;
}

bool repository_head_starts_with(git_repository *repository, const char *prefix) {
    git_reference *head = NULL;
    const char *target = git_reference_lookup(&head, repository, "HEAD") == 0
                             ? git_reference_symbolic_target(head)
                             : NULL;
    bool starts = target && string_starts_with(target, prefix);
    git_reference_free(head);
    return starts;
}

bool repository_is_work_tree(const char *path) {
    SCOPED(string_dispose) char *marker = xformat("%s/.git", path);
    return fs_exists(marker);
}

bool repository_is_bare(const char *path) {
    SCOPED(arena_dispose) Arena arena = {0};
    return fs_is_file(path_join(&arena, path, "HEAD")) &&
           fs_is_folder(path_join(&arena, path, "objects")) &&
           fs_is_folder(path_join(&arena, path, "refs"));
}

static bool fail_to_open(const char *cause, Error *error) {
    return fail(error,
                "cannot read the git repository: %s; check that the user who grades may read it, "
                "and run `git fsck` in it",
                cause);
}

static bool add_reference(Heads *heads, Arena *arena, git_repository *repository, const char *name,
                          Error *error) {
    git_oid commit;
    int status = git_reference_name_to_id(&commit, repository, name);
    if (status == 0)
        heads_add(arena, heads, name, &commit);
    return status == 0 || status == GIT_ENOTFOUND || fail_to_open(repository_complaint(), error);
}

// libgit2 passes over what it may not read or cannot parse, which would look like no branch.
static bool check_loose_branches(Arena *arena, git_repository *repository, Error *error) {
    const char *folder = path_join(arena, git_repository_commondir(repository), BRANCHES);
    struct stat status;
    Strings names = {0};
    if (stat(folder, &status) != 0 && errno == ENOENT)
        return true;
    if (!fs_list_tree(&names, arena, folder, error))
        return fail_to_open(error_text(error), error);
    Heads readable = {0};
    VEC_EACH (name, &names)
        if (!add_reference(&readable, arena, repository,
                           arena_format(arena, "%s%s", BRANCHES, *name), error))
            return false;
    return true;
}

static bool list_heads(Heads *heads, Arena *arena, git_repository *repository, Error *error) {
    if (!add_reference(heads, arena, repository, "HEAD", error))
        return false;
    if (heads->count && !repository_head_starts_with(repository, FEEDBACK))
        return true;
    git_strarray names = {0};
    bool listed =
        git_reference_list(&names, repository) == 0 || fail_to_open(repository_complaint(), error);
    for (size_t i = 0; listed && i < names.count; i++)
        listed = add_reference(heads, arena, repository, names.strings[i], error);
    git_strarray_dispose(&names);
    return listed && check_loose_branches(arena, repository, error);
}

bool repository_open(git_repository **out, Heads *heads, Arena *arena, const char *path,
                     Error *error) {
    if (git_repository_open_ext(out, path, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) != 0)
        return fail_to_open(repository_complaint(), error);
    return list_heads(heads, arena, *out, error);
}

void repository_dispose(git_repository **repository) {
    git_repository_free(*repository);
}
