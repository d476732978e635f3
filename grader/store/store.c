#include "store/store.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "store/query.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUSY_TIMEOUT_MS = 120000 };

// It holds the secret seed and every student's work, so it must not be committed by accident.
static bool make_folder(Arena *arena, const char *folder, Error *error) {
    const char *ignore = path_join(arena, folder, ".gitignore");
    return fs_make_folders(path_folder(arena, folder), 0777, error) &&
           fs_make_folders(folder, 0770, error) &&
           (access(folder, X_OK) == 0 ||
            fail_errno(error, "only the owner of %s and its group may use it", folder)) &&
           (fs_exists(ignore) || fs_write(ignore, bytes_of("*\n"), 0644, error));
}

// SQLite would begin a new database, and the history would be gone unnoticed.
static const char *loss_of(const Store *store, const char *path) {
    struct stat status;
    if (!store->durable || !fs_exists(store->objects))
        return NULL;
    return stat(path, &status) != 0
               ? (errno == ENOENT ? "is gone, though work was collected here" : NULL)
           : status.st_size ? NULL
                            : "is empty";
}

// SQLite would let only the owner write, whatever the umask, and so shut out fellow graders.
static void create_by_umask(const char *path) {
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    fd_dispose(&fd);
}

bool store_open(Store *out, Arena *arena, const char *folder, StoreKind kind, Error *error) {
    *out = (Store){.folder = folder,
                   .durable = kind == STORE_DURABLE,
                   .objects = path_join(arena, folder, "objects"),
                   .artifacts = path_join(arena, folder, "cache")};
    if (!make_folder(arena, folder, error))
        return false;
    // An empty name is a temporary database, which spills to disk when it grows.
    const char *path = kind == STORE_SCRATCH ? "" : path_join(arena, folder, "state.db");
    const char *loss = loss_of(out, path);
    out->damaged = loss;
    if (loss)
        return fail(error, "%s %s" WAY_OUT_OF_DAMAGE, path, loss);
    if (out->durable)
        create_by_umask(path);
    int status = sqlite3_open(path, &out->database);
    if (status != SQLITE_OK)
        return query_fail(out, status, error);
    sqlite3_busy_timeout(out->database, BUSY_TIMEOUT_MS);
    // A rollback journal, because a write-ahead log does not work on NFS.
    return query_run_script(out, "PRAGMA journal_mode = TRUNCATE", error) &&
           schema_bring_up_to_date(out, error);
}

void store_dispose(Store *store) {
    while (store->statement_count)
        sqlite3_finalize(store->statements[--store->statement_count]);
    sqlite3_close(store->database);
    store->database = NULL;
}

bool store_begin(Store *store, Error *error) {
    return !sqlite3_get_autocommit(store->database) ||
           query_run_script(store, "BEGIN IMMEDIATE", error);
}

bool store_commit(Store *store, Error *error) {
    return sqlite3_get_autocommit(store->database) || query_run_script(store, "COMMIT", error);
}

static bool run(Store *store, const char *sql) {
    SCOPED(error_dispose) Error ignored = {0};
    Query query = query_start(store, sql);
    return query_finish(&query, &ignored);
}

// Without it the same is read, only more slowly, so a failure is left for the reading to report.
ReadLock read_lock_take(Store *store) {
    return (ReadLock){sqlite3_get_autocommit(store->database) && run(store, "BEGIN") ? store
                                                                                     : NULL};
}

void read_lock_dispose(ReadLock *lock) {
    if (lock->store)
        run(lock->store, "COMMIT");
}

bool store_copy_database(Store *store, const char *path, Error *error) {
    Query query = query_start(store, "VACUUM INTO ?");
    query_text(&query, path);
    return query_finish(&query, error);
}

const char *store_artifacts_of(Digest *digest, Arena *arena, const Store *store,
                               const Evidence *evidence) {
    return digest_parse(digest, json_get_text(evidence->facts, "artifacts"))
               ? path_join(arena, store->artifacts, digest->hex)
               : NULL;
}

// Cleaners of old files, and a removal that was cut short, leave folders with files missing.
static bool is_whole(const char *folder, const Evidence *evidence) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Strings names = {0};
    return fs_list_tree(&names, &arena, folder, &ignored) &&
           (int64_t)names.count == json_get_integer(evidence->facts, "artifact_count");
}

static bool has_its_artifacts(const Store *store, const Evidence *evidence) {
    SCOPED(arena_dispose) Arena arena = {0};
    Digest digest;
    const char *folder = store_artifacts_of(&digest, &arena, store, evidence);
    return !folder || is_whole(folder, evidence);
}

bool store_find_evidence(Evidence *out, Store *store, const Digest *key, Error *error) {
    *out = (Evidence){0};
    Query query = query_start(store, "SELECT facts, data FROM evidence WHERE key = ?");
    query_text(&query, key->hex);
    if (query_next(&query)) {
        Bytes facts = query_get_bytes(&query, 0);
        out->facts = json_loadb(facts.data, facts.size, 0, NULL);
        buf_add(&out->data, query_get_bytes(&query, 1));
    }
    if (!out->facts || !has_its_artifacts(store, out))
        evidence_dispose(out);
    return query_finish(&query, error);
}

bool store_put_evidence(Store *store, const Digest *key, const Evidence *evidence, Error *error) {
    SCOPED(buf_dispose) Buf facts = {0};
    json_write(&facts, evidence->facts, JSON_COMPACT);
    Query query = query_start(store, "INSERT OR REPLACE INTO evidence VALUES (?, ?, ?, ?)");
    query_text(&query, key->hex);
    query_integer(&query, clock_unix_time());
    query_text(&query, buf_text(&facts));
    query_blob(&query, buf_bytes(&evidence->data));
    return query_finish(&query, error);
}

// After a power cut, an empty program under a good name would be a student's crash.
static bool flush(const char *path, Error *error) {
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC);
    return (fd >= 0 && fdatasync(fd) == 0) || fail_errno(error, "cannot write %s", path);
}

bool store_adopt_artifacts(Evidence *evidence, const Store *store, const char *folder,
                           Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings names = {0};
    if (!fs_list_tree(&names, &arena, folder, error))
        return false;
    Hasher hasher = hasher_start();
    VEC_EACH (name, &names) {
        Digest content;
        const char *path = path_join(&arena, folder, *name);
        if (!digest_of_file(&content, path, error) || (store->durable && !flush(path, error)))
            return false;
        hasher_add_text(&hasher, *name);
        hasher_add_text(&hasher, content.hex);
    }
    Digest digest = hasher_finish(&hasher);
    json_put_text(evidence->facts, "artifacts", digest.hex);
    json_put_integer(evidence->facts, "artifact_count", (int64_t)names.count);
    const char *target = path_join(&arena, store->artifacts, digest.hex);
    if (!fs_make_folders(store->artifacts, 0777, error))
        return false;
    if (fs_exists(target) && !is_whole(target, evidence))
        fs_remove_tree(target);
    if (rename(folder, target) != 0 && errno != EEXIST && errno != ENOTEMPTY)
        return fail_errno(error, "cannot write %s", target);
    // Otherwise the evidence would never be found, and its job would be started for ever.
    return is_whole(target, evidence) ||
           fail(error, "%s can be neither read nor replaced; have its owner delete it", target);
}
