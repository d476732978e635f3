// The checks of a program's use of MPI. What one rank can see by itself, it reports as an event.
// What takes two ranks, it writes into the record's logs, which the grader compares after the run.
// No check sends a message or changes an argument, and none runs once the record has a gap, so
// they see one call at a time.
#ifndef INSIDE_MPI_CHECKS_H
#define INSIDE_MPI_CHECKS_H

#include "mpi/state.h"

#pragma GCC visibility push(hidden)

// ---- findings.c

typedef enum {
    SEVERITY_UNTIDY,  // a warning
    SEVERITY_SUSPECT, // a warning, which may explain a wrong answer
    SEVERITY_ERROR,
} Severity;

typedef struct {
    Severity severity;
    Frames frames, other_frames;
    char text[EVENT_TEXT_MAX], other_text[80];
} Finding;

bool checks_are_on(void);
// A mistake shows in a loop's first rounds, and the rest are to cost nothing.
bool call_is_checked(void);
const char *site_function(uint16_t site);
Finding finding_at(uint16_t site, Severity severity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Names the call at `site` as the other side.
void finding_add_call(Finding *finding, uint16_t site);
// Once for each place and severity.
void finding_report(const Finding *finding);
#define REPORT(severity, ...)                                                                      \
    finding_report((Finding[]){finding_at(this_thread.call->site, severity, __VA_ARGS__)})

// ---- datatypes.c

enum { BLOCKS_MAX = 32 };

typedef struct {
    int64_t offset, size;
    Element element;
} Block;

typedef struct {
    MPI_Datatype handle;
    RecordType signature;
    int64_t extent, lower, upper; // the bounds are those of the data
    bool is_named, is_dense;
    bool by_addresses; // its blocks may lie in different objects
    int block_count;
    Block blocks[BLOCKS_MAX]; // the first ones
} Datatype;

// Valid until the next call. NULL for a null handle.
const Datatype *datatype_of(MPI_Datatype handle);
// The one element of which it consists, or ELEMENT_UNKNOWN.
Element datatype_element(const Datatype *type);
void datatypes_report_leaks(void);

// ---- logs.c

// Returns the entry's position plus 1, or 0 if the log is full.
uint32_t log_add(LogKind kind, LogEntry entry, MPI_Datatype type);
bool log_has_room(LogKind kind);
// An entry for the operation, with the count of its data.
LogEntry log_entry(const Operation *operation, Role role, int64_t count);
// These two under the lock.
void log_transfer(Transfer *transfer);
void log_receive_end(const Transfer *receive, Role role, int peer, int tag);

// ---- buffers.c

typedef enum {
    USE_WRITES = 1,
    USE_AT_MOST = 2, // a receive, whose message may be shorter
    USE_REDUCES = 4,
    USE_IN_PLACE = 8, // the library is known to cope if the call's two buffers overlap
    USE_LATER = 16,   // by a persistent request that is not started
    USE_AGAIN = 32,   // by one that has been
} UseFlag;

// `parts` shares, one for each rank: as the lists say if they are there, else all alike.
typedef struct {
    const void *start;
    int count;
    MPI_Datatype type;
    const int *counts, *offsets;
    const MPI_Datatype *types;
    int parts;
    unsigned flags;
} Buffer;

// Checks a buffer of the current call against its type, its size and the pending operations.
// Returns how many bytes of a message fit into it, or ROOM_UNKNOWN.
uint64_t buffer_use(const Buffer *buffer);
// The same for a point-to-point call, whose data it notes.
void transfer_use(Transfer *transfer, const void *start, int count, MPI_Datatype type,
                  unsigned flags);
void buffer_check_window(const void *start, uint64_t size);
void buffers_forget_notes(void);

// ---- heap.c

// The bytes from here to the end of a block from malloc, or ROOM_UNKNOWN.
uint64_t heap_room(uintptr_t address);

// ---- statics.c

// The same for a variable of the executable.
uint64_t static_room(uintptr_t address);

// ---- pending.c

typedef struct {
    uintptr_t start, end;
} Span;

// Some or all of the bytes of a buffer, in the order of its message.
typedef struct {
    int count;
    Span spans[BLOCKS_MAX];
} Region;

// A buffer that MPI may be using.
typedef struct {
    const void *owner; // its request or window; NULL while its call lasts
    const char *name;
    Region region;
    uint64_t hash, news;
    unsigned flags;
    int target; // of a one-sided access; else PEER_NONE
    int clash;
    uint64_t clash_offset;
    uint16_t site;
    bool is_hashed;
} Pending;

// For the current call, and until it returns, unless an owner takes it over.
void pending_add(const Region *region, unsigned flags, const char *name);
// Returns whether any of the call's buffers is written.
bool pending_hand_over(const void *owner, int target);
void pending_start(const void *owner);
// `target` is PEER_ANY for all. `status` may be NULL.
void pending_end(const void *owner, int target, const MPI_Status *status);
void pending_forget(const void *owner);
void pending_leave_call(void);
// The active one that holds the address, with the address's offset in its message; or NULL.
Pending *pending_at(uintptr_t address, uint64_t *offset);
Pending *pending_list(int *length);
// Reports a touch of a buffer: as an error as soon as it is known to matter.
void pending_report_touch(Pending *pending, uint64_t offset, Finding *finding);
// This rank has heard from another, and so may know that its earlier sends are over.
void pending_note_news(void);

// ---- scout.c

// After a call: looks for a use of the pending buffers before the next one.
void scout_ahead(uint16_t site);
extern bool scouting;
_Noreturn void scout_stop(void);

// ---- collectives.c

typedef enum { FLOW_TO_ROOT, FLOW_FROM_ROOT, FLOW_SAME_TO_ALL, FLOW_EACH_TO_EACH } Flow;

typedef enum { RECEIVERS_ALL, RECEIVERS_ROOT, RECEIVERS_OTHERS } Receivers;

void check_reduction(MPI_Comm comm, Receivers receivers, int root, Buffer sent, void *into,
                     MPI_Op op);
void check_broadcast(MPI_Comm comm, int root, Buffer data);
void check_movement(MPI_Comm comm, Flow flow, int root, Buffer sent, Buffer received);

// ---- windows.c

void windows_report_leaks(void);

// ---- polls.c

// Under the lock, after a call that found nothing.
void poll_failed(void);
// Whether this poll's operations are to be noted, with poll_note under the lock.
bool poll_is_sampled(void);
void poll_note(const Operation *operation);
// Under the lock, as any call returns. Returns whether it was a vain poll.
bool polls_leave_call(void);

#pragma GCC visibility pop

#endif
