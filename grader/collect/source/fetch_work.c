#include "source/fetch_work.h"

#include "base/clock.h"
#include "source/commit.h"
#include "source/files.h"
#include "source/remote.h"
#include "source/upload.h"

#include <errno.h>
#include <sys/stat.h>

// A damaged snapshot is fetched again, which mends it.
static bool is_sound(const char *objects, const Digest *id) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Snapshot snapshot;
    if (!snapshot_open(&snapshot, &arena, objects, id, &ignored))
        return false;
    VEC_EACH (entry, &snapshot.entries)
        if (entry->kind == ENTRY_FILE && !object_is_sound(objects, &entry->content))
            return false;
    return true;
}

// Leaves `*wanted` NULL if there is nothing to read: no commit, or the one that is known.
static bool choose_commit(const Head **wanted, Collected *out, const Heads *heads,
                          const FetchRequest *request, Error *error) {
    out->read_at = clock_unix_time();
    if (!heads_choose(wanted, heads, error))
        return false;
    out->empty = !*wanted;
    if (out->empty)
        return true;
    git_oid_tostr(out->commit, sizeof out->commit, &(*wanted)->commit);
    if (request->known_commit && request->known_snapshot &&
        string_equal(request->known_commit, out->commit) &&
        (request->known_is_sound || is_sound(request->objects, request->known_snapshot))) {
        out->snapshot = *request->known_snapshot;
        out->commit_time = request->known_commit_time;
        *wanted = NULL;
    }
    return true;
}

static bool store_commit(Collected *out, Tree *tree, git_repository *repository, const Head *head,
                         const FetchRequest *request, Error *error) {
    if (!commit_read(&out->commit_time, tree, repository, &head->commit, error) ||
        !tree_finish(&out->snapshot, tree, error))
        return false;
    snprintf(out->edits, sizeof out->edits, "%s",
             edits_read(&tree->arena, repository, &head->commit, request->known_commit));
    return true;
}

static bool collect_remote(Collected *out, Tree *tree, const Collection *collection, Error *error) {
    SCOPED(remote_dispose) Remote remote = {.has_authorities = collection->has_authorities};
    Heads heads = {0};
    const Head *head = NULL;
    bool listed = remote_connect(&remote, &collection->location, collection->request,
                                 collection->clone, error) &&
                  remote_list_heads(&heads, &tree->arena, &remote, error) &&
                  choose_commit(&head, out, &heads, collection->request, error);
    out->downloaded = listed && head;
    bool done =
        listed &&
        (!head || (remote_download(&remote, head, tree->limits, error) &&
                   store_commit(out, tree, remote.clone, head, collection->request, error)));
    out->trouble = remote.trouble;
    return done;
}

static bool collect_local(Collected *out, Tree *tree, const Collection *collection, Error *error) {
    SCOPED(repository_dispose) git_repository *repository = NULL;
    Heads heads = {0};
    const Head *head;
    return repository_start_library(error) &&
           repository_open(&repository, &heads, &tree->arena, collection->location.path, error) &&
           choose_commit(&head, out, &heads, collection->request, error) &&
           (!head || store_commit(out, tree, repository, head, collection->request, error));
}

static bool is_read_as_git(const Collection *collection) {
    const Location *location = &collection->location;
    if (!repository_is_work_tree(location->path))
        return repository_is_bare(location->path);
    return location->kind == LOCATION_FILE_URL || !collection->request->prefer_work_tree;
}

static bool collect_path(Collected *out, Tree *tree, const Collection *collection, Error *error) {
    const char *path = collection->location.path;
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "%s; check the path, and that the user who grades may read it",
                    errno == ENOENT ? "no such file or folder" : strerror(errno));
    out->read_at = clock_unix_time();
    if (S_ISREG(status.st_mode))
        return files_read_file(tree, path, error) && tree_finish(&out->snapshot, tree, error);
    if (!S_ISDIR(status.st_mode))
        return fail(error, "neither a file nor a folder; save the hand-in as a file first");
    if (is_read_as_git(collection))
        return collect_local(out, tree, collection, error);
    return files_read_folder(tree, path, collection->request->scratch, error) &&
           tree_finish(&out->snapshot, tree, error);
}

bool collect(Collected *out, const Collection *collection, Error *error) {
    const FetchRequest *request = collection->request;
    SCOPED(tree_dispose)
    Tree tree = {
        .limits = request->limits ? request->limits : &SOURCE_LIMITS,
        .batch = {.objects = request->objects, .staging = collection->staging},
    };
    if (request->upload)
        return upload_read(&tree, request->upload, request->scratch, error) &&
               tree_finish(&out->snapshot, &tree, error);
    return location_is_remote(&collection->location) ? collect_remote(out, &tree, collection, error)
                                                     : collect_path(out, &tree, collection, error);
}
