// What the parts of the probe share. A model calls the library by the PMPI_ name, whose wrapper
// lets it through, and never while it holds the lock.
#ifndef INSIDE_MPI_STATE_H
#define INSIDE_MPI_STATE_H

#include "mpi/wrappers.h"

#include "common/events.h"

#pragma GCC visibility push(hidden)

// ---- mapping.c

// Never NULL once a wrapper has been entered. Changed only under the lock.
extern Record *record;

// For a copy of the rank, which goes on with an empty record of its own.
void record_detach(void);
void record_lock(void);
void record_unlock(void);
void record_note_gap(Gap gap);
// The program is about to learn something that depends on timing.
void note_choice(void);

// An index over one of the record's tables, whose items start with their key.
typedef struct {
    uint16_t *buckets; // twice the capacity, which is a power of two
    uint32_t capacity;
    size_t item_size, key_size; // the key is a whole number of 8-byte words
} TableIndex;

// The item's position. An absent one is added if fewer than `limit` are there, else gives -1.
int table_find(const TableIndex *index, void *items, uint32_t *count, const void *key,
               uint32_t limit);
uint64_t hash_mix(uint64_t hash, uint64_t value);

// ---- calls.c

typedef struct {
    const Function *function; // of the outer call; NULL outside any
    const void *base;
    RecordCall *call;
    uint32_t logged; // the position of its collective's entry plus 1, or 0
    bool locking, failing, is_main;
} ThreadState;

extern __thread ThreadState this_thread __attribute__((tls_model("initial-exec")));

// Under the lock: adds an operation to the thread's call, which now waits for it.
void call_wait_for(const Operation *operation);
// Returns `result`, after noting that a failed call leaves messages in an unknown state.
int call_checked(int result);

// ---- sites.c

// Under the lock: counts a call and returns its site.
uint16_t site_count_call(const Function *function, const void *caller, const void *base);
// The same for a place where the program makes no call. It borrows the function of `other`.
uint16_t site_of_frames(uint16_t other, const Frames *frames);

// ---- errors.c

void errors_start(void);
void errors_watch_window(MPI_Win window);
// Under the lock. Only the first failure is kept; returns whether this is it.
bool failure_note(FailureKind kind, const Function *function, int code, const char *text);

// ---- communicators.c

void communicators_start(void);
// The slot of a communicator, or -1 for one that is not valid. Takes the lock if it is new.
int communicator_find(MPI_Comm comm);
// PEER_NONE for MPI_PROC_NULL and for a rank that the communicator lacks.
int communicator_world_rank(int slot, int local);
// For the window that the current collective has made.
void communicator_add_window(MPI_Comm window, MPI_Comm comm);
void communicator_forget(MPI_Comm comm);

typedef struct {
    int slot, rank, size;
} Place;

// In an intercommunicator this rank has no place, and the size is 0.
Place place_in(MPI_Comm comm);

// ---- messages.c

// What the log says of a transfer.
typedef struct {
    const void *start;
    uint64_t room;
    int count;
    bool ignores_status;
    uint8_t type;
    uint32_t logged; // its latest entry's position plus 1, or 0
} TransferData;

// A point-to-point operation, and what is needed to follow it to its end.
typedef struct {
    Operation operation;
    int slot;
    TransferData data;
} Transfer;

Transfer transfer_of(OperationKind kind, MPI_Comm comm, int peer, int tag, uint64_t bytes);
uint64_t message_bytes(int count, MPI_Datatype type);
// These two under the lock.
void transfer_start(Transfer *transfer);
void transfer_end(const Transfer *transfer, const MPI_Status *status);

// ---- requests.c

// Starts following the request that a call has made, if `result` says it did. Returns `result`.
int request_follow(int result, Transfer *transfer, bool persistent, const MPI_Request *request);
void requests_report_leaks(void);
// The rest under the lock.
void request_add(const Transfer *transfer, const MPI_Request *request);
// -1 for a request that is not followed. `place` is where the program keeps the handle.
int request_find(MPI_Request handle, const MPI_Request *place);
void request_end(MPI_Request handle, const MPI_Request *place, const MPI_Status *status,
                 bool ignores_status);

// ---- waits.c

enum { BATCH_FEW = 16 };

// The requests of one call, with their handles as they were before it, and room for statuses.
typedef struct {
    int count;
    MPI_Request *requests, *handles;
    MPI_Status *statuses;
    bool ignores_statuses;
    void *memory;
    MPI_Request few_handles[BATCH_FEW];
    MPI_Status few_statuses[BATCH_FEW];
} Batch;

void batch_open(Batch *batch, int count, MPI_Request *requests, MPI_Status *statuses);
// Returns `result`.
int batch_close(Batch *batch, int result);

// ---- haste.c

void haste_before_start(void);
void haste_after_start(void);
void haste_set_ending(bool now);

// ---- settings.c

void settings_read_early(void);
void settings_read(void);
bool settings_checks(void);
// Whether the program was built to read nothing but what its source does.
bool settings_literal_build(void);
bool settings_synchronous_sends(void);
// Not in a timed run, nor under a sanitizer.
bool settings_watch_memory(void);
// Sleeps a little before a send, if timing is to be perturbed.
void perturb(void);

#pragma GCC visibility pop

#endif
