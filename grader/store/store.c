#include "store/store.h"

#include "base/clock.h"
#include "base/closing.h"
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
    return make_closed_folder(folder, error) &&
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
                   .clones = path_join(arena, folder, "clones"),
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
    map_dispose(&store->intact);
}

bool store_begin(Store *store, Error *error) {
    return !sqlite3_get_autocommit(store->database) ||
           query_run_script(store, "BEGIN IMMEDIATE", error);
}

bool store_commit(Store *store, Error *error) {
    return sqlite3_get_autocommit(store->database) || query_run_script(store, "COMMIT", error);
}

void store_roll_back(Store *store) {
    if (!sqlite3_get_autocommit(store->database))
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
}

void store_set_patience(Store *store, double seconds) {
    sqlite3_busy_timeout(store->database, (int)(1000 * seconds));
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

static bool has_its_artifacts(Store *store, const Evidence *evidence) {
    SCOPED(arena_dispose) Arena arena = {0};
    Digest digest;
    return !store_artifacts_of(&digest, &arena, store, evidence) ||
           store_has_artifacts(store, &digest);
}

bool store_find_evidence(Evidence *out, Store *store, const Digest *key, Error *error) {
    *out = (Evidence){0};
    Query query = query_start(store, "SELECT facts, data FROM evidence WHERE key = ?");
    query_text(&query, key->hex);
    bool found = query_next(&query);
    if (found)
        buf_add(&out->data, query_get_bytes(&query, 1));
    if (!found || !evidence_unseal_facts(out, query_get_bytes(&query, 0)) ||
        !has_its_artifacts(store, out))
        evidence_dispose(out);
    return query_finish(&query, error);
}

bool store_put_evidence(Store *store, const Digest *key, const Evidence *evidence, Error *error) {
    SCOPED(buf_dispose) Buf facts = {0};
    evidence_seal_facts(&facts, evidence);
    return store_put_sealed(store, key, buf_text(&facts), buf_bytes(&evidence->data), error);
}

bool store_put_sealed(Store *store, const Digest *key, const char *facts, Bytes data,
                      Error *error) {
    Query query = query_start(store, "INSERT OR REPLACE INTO evidence VALUES (?, ?, ?, ?)");
    query_text(&query, key->hex);
    query_integer(&query, clock_unix_time());
    query_text(&query, facts);
    query_blob(&query, data);
    return query_finish(&query, error);
}
