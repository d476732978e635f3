// A state folder: a SQLite database of evidence and history, and files named by their content.
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "model/evidence.h"

enum { STORE_KEPT_STATEMENTS = 32 };

typedef struct Store {
    struct sqlite3 *database;
    // Compiled and not in use. Compiling a statement takes longer than running it.
    struct sqlite3_stmt *statements[STORE_KEPT_STATEMENTS];
    size_t statement_count;
    const char *folder;
    bool durable;
    bool damaged;          // set when a call fails for that reason
    const char *objects;   // snapshots
    const char *clones;    // of large repositories
    const char *artifacts; // built programs and generated inputs; may be deleted at any time
    Map intact;            // the stamps of the artifacts that were found to match their digests
} Store;

typedef enum {
    STORE_DURABLE, // what is written survives a power cut
    STORE_SCRATCH, // the database ends with the process
} StoreKind;

static inline const char *store_folder_of(Arena *arena, const char *course) {
    return path_join(arena, course, ".pargrade");
}

// Makes the folder and the database if need be, and brings an older schema up to date.
bool store_open(Store *out, Arena *arena, const char *folder, StoreKind kind, Error *error);
void store_dispose(Store *store);

// Writes between these two happen together or not at all. Either does nothing when repeated.
bool store_begin(Store *store, Error *error);
bool store_commit(Store *store, Error *error);
// Does nothing if no transaction is open.
void store_roll_back(Store *store);
// How long a call waits for another process that holds the database.
void store_set_patience(Store *store, double seconds);

// Until it is disposed of, all that is read is of one moment and takes the lock once. Writers wait
// meanwhile, so nothing slow belongs in it.
typedef struct {
    Store *store; // NULL if a transaction was open already
} ReadLock;

ReadLock read_lock_take(Store *store);
void read_lock_dispose(ReadLock *lock);
#define LOCK_FOR_READING(store)                                                                    \
    SCOPED(read_lock_dispose) __attribute__((unused)) ReadLock read_lock = read_lock_take(store)

// The database as it is at one moment, whatever others are writing, into a new file.
bool store_copy_database(Store *store, const char *path, Error *error);

// `out->facts` is NULL if there is none, or if it or its artifacts are damaged.
bool store_find_evidence(Evidence *out, Store *store, const Digest *key, Error *error);
bool store_put_evidence(Store *store, const Digest *key, const Evidence *evidence, Error *error);
// The same for evidence whose facts have been through evidence_seal_facts.
bool store_put_sealed(Store *store, const Digest *key, const char *facts, Bytes data, Error *error);

// Moves a folder in, under the digest of its content, which it notes in the evidence.
// Touches no database, so workers may call it.
bool store_adopt_artifacts(Evidence *evidence, Store *store, const char *folder, Error *error);
// Whether they are there and match the digest. Files are read again only if they were touched.
bool store_has_artifacts(Store *store, const Digest *digest);
// NULL if the evidence has none.
const char *store_artifacts_of(Digest *digest, Arena *arena, const Store *store,
                               const Evidence *evidence);

#endif
