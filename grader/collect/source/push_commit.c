#include "source/push_commit.h"

static const char AUTHOR[] = "pargrade", ADDRESS[] = "feedback@pargrade.invalid";

typedef struct {
    git_repository *repository;
    const PushRequest *request;
    git_commit *parent;
    git_tree *before, *after;
    git_treebuilder *builder;
    git_signature *author;
    git_reference *moved;
} Making;

static void making_dispose(Making *making) {
    git_reference_free(making->moved);
    git_signature_free(making->author);
    git_treebuilder_free(making->builder);
    git_tree_free(making->after);
    git_tree_free(making->before);
    git_commit_free(making->parent);
}

static bool is_ours(const Making *making) {
    return !making->parent ||
           (string_equal(git_commit_committer(making->parent)->email, ADDRESS) &&
            string_equal(git_commit_message(making->parent), making->request->message));
}

static bool read_parent(Making *making, const git_oid *tip) {
    return !tip || (git_commit_lookup(&making->parent, making->repository, tip) == 0 &&
                    git_commit_tree(&making->before, making->parent) == 0);
}

static bool has_file(const git_tree *tree, const PushFile *file) {
    const git_tree_entry *entry = tree ? git_tree_entry_byname(tree, file->name) : NULL;
    git_oid id;
    return entry &&
           git_odb_hash(&id, file->content.data, file->content.size, GIT_OBJECT_BLOB) == 0 &&
           git_oid_equal(&id, git_tree_entry_id(entry));
}

static bool has_all_files(const Making *making) {
    for (size_t i = 0; i < making->request->count; i++)
        if (!has_file(making->before, &making->request->files[i]))
            return false;
    return true;
}

static bool write_tree(Making *making) {
    git_oid id;
    if (git_treebuilder_new(&making->builder, making->repository, making->before) != 0)
        return false;
    for (size_t i = 0; i < making->request->count; i++) {
        const PushFile *file = &making->request->files[i];
        if (git_blob_create_from_buffer(&id, making->repository, file->content.data,
                                        file->content.size) != 0 ||
            git_treebuilder_insert(NULL, making->builder, file->name, &id, GIT_FILEMODE_BLOB) != 0)
            return false;
    }
    return git_treebuilder_write(&id, making->builder) == 0 &&
           git_tree_lookup(&making->after, making->repository, &id) == 0;
}

// A reference that is there must still be at `tip`. In a fresh clone it is not there.
static bool move_reference(Making *making, const char *name, const git_oid *id,
                           const git_oid *tip) {
    int status = git_reference_create(&making->moved, making->repository, name, id, false, NULL);
    if (status == GIT_EEXISTS && tip)
        status = git_reference_create_matching(&making->moved, making->repository, name, id, true,
                                               tip, NULL);
    return status == 0;
}

static bool write_commit(git_oid *out, Making *making) {
    return write_tree(making) && git_signature_now(&making->author, AUTHOR, ADDRESS) == 0 &&
           git_commit_create_v(out, making->repository, NULL, making->author, making->author, NULL,
                               making->request->message, making->after, making->parent ? 1 : 0,
                               making->parent) == 0;
}

bool push_commit(PushOutcome *out, git_repository *repository, const char *reference,
                 const git_oid *tip, const PushRequest *request, Error *error) {
    SCOPED(making_dispose) Making making = {.repository = repository, .request = request};
    git_oid id;
    if (!read_parent(&making, tip))
        return fail(error, "cannot read the branch %s: %s", request->branch,
                    repository_complaint());
    *out = has_all_files(&making) ? PUSH_UNCHANGED
           : is_ours(&making)     ? PUSH_DONE
           : request->on_top      ? PUSH_DONE_ON_TOP
                                  : PUSH_NOT_OURS;
    return *out == PUSH_UNCHANGED || *out == PUSH_NOT_OURS ||
           (write_commit(&id, &making) && move_reference(&making, reference, &id, tip)) ||
           fail(error, "cannot write the branch %s: %s", request->branch, repository_complaint());
}
