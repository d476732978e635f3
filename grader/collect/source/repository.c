#include "source/repository.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "source/home.h"

#include <errno.h>
#include <sys/stat.h>

const char *repository_complaint(void) {
    const git_error *last = git_error_last();
    return last && last->message ? last->message : "no reason given";
}

bool repository_start_library(Error *error) {
    static const int levels[] = {GIT_CONFIG_LEVEL_SYSTEM, GIT_CONFIG_LEVEL_XDG,
                                 GIT_CONFIG_LEVEL_GLOBAL};
    if (!home_take_over(error))
        return false;
    if (git_libgit2_init() < 0)
        return fail(error, "cannot start libgit2: %s", repository_complaint());
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, levels[i], "");
#if HAS_LIBGIT2_1_4
    // The check guards against hooks and filters in others' folders, and libgit2 runs neither.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    // Neither changes how objects are read; a blob that a partial clone lacks is an error.
    const char *extensions[] = {"worktreeconfig", "partialclone"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, COUNT_OF(extensions));
#endif
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, (ssize_t)(4 * MIB));
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_SIZE, 2 * MIB);
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, 8 * MIB);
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
    git_tag *tag = NULL;
    git_object *tagged = NULL;
    if (status == 0 && string_starts_with(name, TAG_PREFIX) &&
        git_tag_lookup(&tag, repository, &commit) == 0 && git_tag_peel(&tagged, tag) == 0)
        commit = *git_object_id(tagged);
    if (status == 0)
        heads_add(arena, heads, name, &commit);
    git_object_free(tagged);
    git_tag_free(tag);
    return status == 0 || status == GIT_ENOTFOUND || fail_to_open(repository_complaint(), error);
}

// libgit2 passes over what it may not read or cannot parse, which would look like no branch.
static bool check_loose_branches(Arena *arena, git_repository *repository, Error *error) {
    const char *folder = path_join(arena, git_repository_commondir(repository), BRANCH_PREFIX);
    struct stat status;
    Strings names = {0};
    if (stat(folder, &status) != 0 && errno == ENOENT)
        return true;
    if (!fs_list_tree(&names, arena, folder, error))
        return fail_to_open(error_text(error), error);
    Heads readable = {0};
    VEC_EACH (name, &names)
        if (!add_reference(&readable, arena, repository,
                           arena_format(arena, "%s%s", BRANCH_PREFIX, *name), error))
            return false;
    return true;
}

bool repository_list_heads(Heads *out, Arena *arena, git_repository *repository, const char *name,
                           Error *error) {
    git_strarray names = {0};
    bool listed = add_reference(out, arena, repository, "HEAD", error) &&
                  (git_reference_list(&names, repository) == 0 ||
                   fail_to_open(repository_complaint(), error));
    for (size_t i = 0; listed && i < names.count; i++)
        listed = add_reference(out, arena, repository, names.strings[i], error);
    git_strarray_dispose(&names);
    const Head *chosen = heads_choose(out, name);
    const char *plain = name ? arena_format(arena, BRANCH_PREFIX "%s", name) : "HEAD";
    return (chosen && string_equal(chosen->name, plain)) ||
           (listed && check_loose_branches(arena, repository, error));
}

static int stop_at_first(const char *path, unsigned status, void *context) {
    (void)path, (void)status, (void)context;
    return 1;
}

bool repository_has_uncommitted(git_repository *repository, const char *path) {
    git_status_options options;
    git_status_options_init(&options, GIT_STATUS_OPTIONS_VERSION);
    options.flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_EXCLUDE_SUBMODULES;
    // Its configuration could name any folder.
    return git_repository_set_workdir(repository, path, false) == 0 &&
           git_status_foreach_ext(repository, &options, stop_at_first, NULL) == 1;
}

bool repository_open(git_repository **out, const char *path, Error *error) {
    return git_repository_open_ext(out, path, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) == 0 ||
           fail_to_open(repository_complaint(), error);
}

void repository_dispose(git_repository **repository) {
    git_repository_free(*repository);
}
