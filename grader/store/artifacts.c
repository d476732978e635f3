// Folders of built programs and generated inputs, named by the digest of their content.
#include "store/store.h"

#include "base/fs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

const char *store_artifacts_of(Digest *digest, Arena *arena, const Store *store,
                               const Evidence *evidence) {
    return digest_parse(digest, json_get_text(evidence->facts, "artifacts"))
               ? path_join(arena, store->artifacts, digest->hex)
               : NULL;
}

static bool digest_of_folder(Digest *out, Arena *arena, const char *folder, const Strings *names,
                             Error *error) {
    Hasher hasher = hasher_start();
    VEC_EACH (name, names) {
        Digest content;
        if (!digest_of_file(&content, path_join(arena, folder, *name), error))
            return false;
        hasher_add_text(&hasher, *name);
        hasher_add_text(&hasher, content.hex);
    }
    *out = hasher_finish(&hasher);
    return true;
}

// It changes whenever a file does, and takes no reading.
static Digest stamp_of_folder(Arena *arena, const char *folder, const Strings *names) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, folder);
    VEC_EACH (name, names) {
        struct stat status = {0};
        stat(path_join(arena, folder, *name), &status);
        hasher_add_text(&hasher, *name);
        hasher_add_number(&hasher, status.st_size);
        hasher_add_number(&hasher, status.st_ctim.tv_sec);
        hasher_add_number(&hasher, status.st_ctim.tv_nsec);
    }
    return hasher_finish(&hasher);
}

bool store_has_artifacts(Store *store, const Digest *digest) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *folder = path_join(&arena, store->artifacts, digest->hex);
    Strings names = {0};
    if (!fs_list_tree(&names, &arena, folder, &ignored))
        return false;
    Digest stamp = stamp_of_folder(&arena, folder, &names), found;
    if (map_get(&store->intact, stamp.hex))
        return true;
    if (!digest_of_folder(&found, &arena, folder, &names, &ignored) ||
        !digest_equal(&found, digest))
        return false;
    map_put(&store->intact, stamp.hex, 1);
    return true;
}

// Another machine may read it next.
static bool flush(const char *path, Error *error) {
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC);
    return (fd >= 0 && fdatasync(fd) == 0) || fail_errno(error, "cannot write %s", path);
}

bool store_adopt_artifacts(Evidence *evidence, Store *store, const char *folder, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings names = {0};
    Digest digest;
    if (!fs_list_tree(&names, &arena, folder, error) ||
        !digest_of_folder(&digest, &arena, folder, &names, error) ||
        !fs_make_folders(store->artifacts, 0777, error))
        return false;
    VEC_EACH (name, &names)
        if (store->durable && !flush(path_join(&arena, folder, *name), error))
            return false;
    json_put_text(evidence->facts, "artifacts", digest.hex);
    const char *target = path_join(&arena, store->artifacts, digest.hex);
    if (fs_exists(target) && !store_has_artifacts(store, &digest))
        fs_remove_tree(target);
    if (rename(folder, target) == 0)
        return true;
    if (errno != EEXIST && errno != ENOTEMPTY)
        return fail_errno(error, "cannot write %s", target);
    // Otherwise the evidence would never be found, and its job would be started for ever.
    return store_has_artifacts(store, &digest) ||
           fail(error, "%s can be neither read nor replaced; have its owner delete it", target);
}
