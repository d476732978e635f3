#include "source/fetch_work.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/text.h"
#include "source/commit.h"
#include "source/confine.h"
#include "source/files.h"
#include "source/job.h"
#include "source/kept_clone.h"
#include "source/remote.h"
#include "source/retry_after.h"
#include "source/upload.h"

#include <errno.h>
#include <sys/stat.h>

enum { MOST_TRIES = 3 };
static const char UNCOMMITTED[] = "(uncommitted changes)";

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

// What a look at a repository's references leaves to do.
typedef struct {
    const Head *head; // NULL if there is none to take
    Heads beside;
    bool reads_commit, compares_branches;
} Choice;

static void explain_lack(Collected *out, Arena *arena, const char *branch, bool has_others) {
    const char *lack =
        branch       ? arena_format(arena,
                                    "the repository has no branch or tag \"%s\"; push the work "
                                          "under that name",
                                    text_shown(arena, branch))
        : has_others ? "the repository's default branch does not exist; make the branch with the "
                       "work the default, or name it main"
                     : "the repository has no commits; commit the work and push it";
    snprintf(out->lack, sizeof out->lack, "%s", lack);
}

static Choice choose(Collected *out, Arena *arena, const Heads *heads,
                     const FetchRequest *request) {
    Choice choice = {.head = heads_choose(heads, request->branch)};
    out->read_at = clock_unix_time();
    choice.beside = heads_beside(arena, heads, choice.head, request->branch);
    out->heads = heads_digest(&choice.beside, choice.head);
    if (request->known_heads && digest_equal(request->known_heads, &out->heads))
        snprintf(out->branches, sizeof out->branches, "%s",
                 request->known_branches ? request->known_branches : "");
    else
        choice.compares_branches = choice.beside.count;
    if (!choice.head) {
        explain_lack(out, arena, request->branch, choice.beside.count);
        return choice;
    }
    git_oid_tostr(out->commit, sizeof out->commit, &choice.head->commit);
    choice.reads_commit =
        !request->known_snapshot || !string_equal(request->known_commit, out->commit) ||
        !(request->known_is_sound || is_sound(request->objects, request->known_snapshot));
    if (!choice.reads_commit) {
        out->snapshot = *request->known_snapshot;
        out->commit_time = request->known_commit_time;
    }
    return choice;
}

static void list_branches(Collected *out, Arena *arena, const Strings *names) {
    static const char MORE[] = "...";
    SCOPED(buf_dispose) Buf list = {0};
    VEC_EACH (name, names) {
        const char *shown = text_shown(arena, *name);
        bool fits = list.size + strlen(shown) + sizeof ", , " + sizeof MORE <= BRANCHES_SIZE;
        buf_format(&list, "%s%s", list.size ? ", " : "", fits ? shown : MORE);
        if (!fits)
            break;
    }
    snprintf(out->branches, sizeof out->branches, "%s", buf_text(&list));
}

static bool store_commit(Collected *out, Tree *tree, git_repository *repository, const Head *head,
                         const FetchRequest *request, Error *error) {
    if (!commit_read(&out->commit_time, tree, repository, &head->commit, error) ||
        !tree_finish(&out->snapshot, tree, error))
        return false;
    snprintf(out->edits, sizeof out->edits, "%s",
             edits_read(tree, repository, &head->commit, request->known_commit));
    return true;
}

static bool try_remote(Collected *out, Tree *tree, Remote *remote, const Collection *collection,
                       Error *error) {
    const FetchRequest *request = collection->request;
    Heads heads = {0};
    if (!remote_connect(remote, &collection->location, request, collection->clone, error) ||
        !remote_list_heads(&heads, &tree->arena, remote, error))
        return false;
    Choice choice = choose(out, &tree->arena, &heads, request);
    if (choice.head && (choice.reads_commit || choice.compares_branches)) {
        out->downloaded = true;
        if (!remote_download(remote, choice.head, tree->limits, error))
            return false;
    }
    if (choice.compares_branches) {
        Strings ahead = heads_ahead(&tree->arena, &choice.beside, choice.head, remote->clone);
        list_branches(out, &tree->arena, &ahead);
    }
    return !choice.reads_commit ||
           store_commit(out, tree, remote->clone, choice.head, request, error);
}

static bool collect_remote(Collected *out, Tree *tree, const Collection *collection,
                           const char *kept, Error *error) {
    double deadline = clock_seconds() + job_timeout(collection->request);
    for (int tries = 1;; tries++) {
        SCOPED(remote_dispose)
        Remote remote = {.has_authorities = collection->has_authorities, .clone_path = kept};
        *out = (Collected){.downloaded = out->downloaded};
        bool done = try_remote(out, tree, &remote, collection, error);
        out->trouble = remote.trouble;
        if (done && !kept && out->downloaded)
            kept_clone_offer(remote.clone_path, collection);
        double pause = retry_after_seconds() > 0 ? retry_after_seconds() : tries;
        if (done || !remote.may_pass || !collection->request->retries || tries == MOST_TRIES ||
            clock_seconds() + pause >= deadline)
            return done;
        clock_sleep(pause);
    }
}

static bool collect_local(Collected *out, Tree *tree, const Collection *collection, Error *error) {
    SCOPED(repository_dispose) git_repository *repository = NULL;
    const FetchRequest *request = collection->request;
    const char *path = collection->location.path;
    Heads heads = {0};
    if (!repository_start_library(error) || !repository_open(&repository, path, error) ||
        !confine_repository(repository, path, error) ||
        !repository_list_heads(&heads, &tree->arena, repository, request->branch, error))
        return false;
    Choice choice = choose(out, &tree->arena, &heads, request);
    if (choice.reads_commit && !store_commit(out, tree, repository, choice.head, request, error))
        return false;
    Strings ahead = {0};
    if (repository_is_work_tree(path) && repository_has_uncommitted(repository, path))
        strings_add(&tree->arena, &ahead, UNCOMMITTED);
    Strings branches = heads_ahead(&tree->arena, &choice.beside, choice.head, repository);
    strings_add_all(&tree->arena, &ahead, &branches);
    list_branches(out, &tree->arena, &ahead);
    return true;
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
    if (!collection->request->prefer_work_tree &&
        !confine_path(path, collection->request->objects, error))
        return false;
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

static Tree tree_for(const Collection *collection) {
    const FetchRequest *request = collection->request;
    return (Tree){.limits = request->limits ? request->limits : &SOURCE_LIMITS,
                  .batch = {.objects = request->objects, .staging = collection->staging}};
}

// False if the fetch is still to be made: there is no kept clone, or it may be why this one failed.
static bool try_kept_clone(bool *done, Collected *out, ObjectBatch *batch,
                           const Collection *collection, Error *error) {
    SCOPED(tree_dispose) Tree tree = tree_for(collection);
    const char *kept = kept_clone_take(&tree.arena, collection);
    if (!kept)
        return false;
    *done = collect_remote(out, &tree, collection, kept, error);
    *batch = tree.batch; // what it has staged is still there for the next try
    bool is_sound_clone = *done || (out->trouble != TROUBLE_NONE && !out->downloaded);
    if (is_sound_clone)
        kept_clone_offer(kept, collection);
    else
        fs_remove_tree(kept);
    return is_sound_clone;
}

bool collect(Collected *out, const Collection *collection, Error *error) {
    const FetchRequest *request = collection->request;
    SCOPED(tree_dispose) Tree tree = tree_for(collection);
    bool done = false;
    if (request->upload)
        return upload_read(&tree, request->upload, request->scratch, error) &&
               tree_finish(&out->snapshot, &tree, error);
    if (!location_is_remote(&collection->location))
        return collect_path(out, &tree, collection, error);
    return try_kept_clone(&done, out, &tree.batch, collection, error)
               ? done
               : collect_remote(out, &tree, collection, NULL, error);
}
