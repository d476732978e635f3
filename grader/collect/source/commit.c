#include "source/commit.h"

#include "base/path.h"
#include "base/text.h"
#include "source/repository.h"

#include <linux/limits.h>

enum { PIECE_SIZE = 65536 };

typedef struct {
    Tree *tree;
    git_repository *repository;
    git_odb *database;
} Reader;

// Loaded only when it is first read, which a file that is too large never is.
typedef struct {
    const Reader *reader;
    const git_oid *id;
    const char *path;
    git_odb_object *object;
    Bytes rest;
} Blob;

static bool fail_to_read(const Reader *reader, const char *what, Error *error) {
    return fail(error,
                "cannot read %s from the repository: %s; check that the user who grades may read "
                "it, and run `git fsck` in it",
                text_shown(&reader->tree->arena, what), repository_complaint());
}

static bool load(Blob *blob, Error *error) {
    if (git_odb_read(&blob->object, blob->reader->database, blob->id) != 0)
        return fail_to_read(blob->reader, blob->path, error);
    blob->rest = (Bytes){git_odb_object_data(blob->object), git_odb_object_size(blob->object)};
    return true;
}

static void blob_dispose(Blob *blob) {
    git_odb_object_free(blob->object);
}

static bool read_piece(Bytes *out, void *context, Error *error) {
    Blob *blob = context;
    if (!blob->object && !load(blob, error))
        return false;
    *out = bytes_slice(blob->rest, 0, blob->rest.size < PIECE_SIZE ? blob->rest.size : PIECE_SIZE);
    blob->rest = bytes_slice(blob->rest, out->size, blob->rest.size);
    return true;
}

static bool add_link(Blob *blob, size_t size, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (size < PATH_MAX && !load(blob, error))
        return false;
    const char *target = arena_copy(&arena, blob->rest.data, blob->rest.size);
    return tree_add_link(blob->reader->tree, blob->path, target, NULL, error);
}

static bool add_blob(const Reader *reader, const git_tree_entry *entry, const char *path,
                     Error *error) {
    SCOPED(blob_dispose)
    Blob blob = {.reader = reader, .id = git_tree_entry_id(entry), .path = path};
    git_filemode_t mode = git_tree_entry_filemode(entry);
    size_t size;
    git_object_t type;
    if (git_odb_read_header(&size, &type, reader->database, blob.id) != 0)
        return fail_to_read(reader, path, error);
    if (mode == GIT_FILEMODE_LINK)
        return add_link(&blob, size, error);
    FileSource source = {read_piece, &blob, size, mode == GIT_FILEMODE_BLOB_EXECUTABLE};
    return tree_add_file(reader->tree, path, &source, error);
}

static bool add_folder(const Reader *reader, const git_oid *id, const char *path, Error *error);

static bool add_entry(const Reader *reader, const git_tree_entry *entry, const char *folder,
                      Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Tree *tree = reader->tree;
    const char *name = git_tree_entry_name(entry);
    // What is left out still counts: a few trees that repeat each other can name billions.
    bool kept = tree_keeps_name(name);
    const char *path = kept ? path_join(&arena, folder, name) : "";
    if (!tree_admit(tree, path, error))
        return false;
    if (!kept)
        return true;
    if (git_tree_entry_type(entry) == GIT_OBJECT_TREE)
        return add_folder(reader, git_tree_entry_id(entry), path, error);
    if (git_tree_entry_type(entry) == GIT_OBJECT_BLOB)
        return add_blob(reader, entry, path, error);
    tree_add_entry(
        tree, (SnapshotEntry){.path = arena_strdup(&tree->arena, path), .kind = ENTRY_SUBMODULE});
    return true;
}

static bool add_folder(const Reader *reader, const git_oid *id, const char *path, Error *error) {
    git_tree *folder;
    if (git_tree_lookup(&folder, reader->repository, id) != 0)
        return fail_to_read(reader, path, error);
    bool added = true;
    for (size_t i = 0; added && i < git_tree_entrycount(folder); i++)
        added = add_entry(reader, git_tree_entry_byindex(folder, i), path, error);
    git_tree_free(folder);
    return added;
}

bool commit_read(int64_t *time, Tree *tree, git_repository *repository, const git_oid *id,
                 Error *error) {
    Reader reader = {.tree = tree, .repository = repository};
    git_commit *commit = NULL;
    bool read = (git_repository_odb(&reader.database, repository) == 0 &&
                 git_commit_lookup(&commit, repository, id) == 0) ||
                fail_to_read(&reader, "the last commit", error);
    if (read) {
        *time = git_commit_time(commit);
        read = add_folder(&reader, git_commit_tree_id(commit), ".", error);
    }
    git_commit_free(commit);
    git_odb_free(reader.database);
    return read;
}
