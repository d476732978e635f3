// The checks of a program's use of MPI. What one rank can see by itself, it reports as an event.
// What takes two ranks, it writes into the record's logs, which the grader compares after the run.
// No check sends a message or changes an argument. Those that follow something from call to call
// stop once several threads communicate, so they see one call at a time.
#ifndef INSIDE_MPI_CHECKS_H
#define INSIDE_MPI_CHECKS_H

#include "mpi/severity.h"
#include "mpi/state.h"

#pragma GCC visibility push(hidden)

// ---- findings.c

typedef struct {
    Severity severity;
    Frames frames, other_frames;
    char text[EVENT_TEXT_MAX], other_text[80];
} Finding;

bool checks_are_on(void);
bool calls_are_in_order(void);
// For what the checks of several threads share. It may be taken again, and under the record's lock.
void checks_lock(void);
void checks_unlock(void);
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

// Valid until the thread's next call. NULL for a null handle.
const Datatype *datatype_of(MPI_Datatype handle);
// The one element of which it consists, or ELEMENT_UNKNOWN.
Element datatype_element(const Datatype *type);
MPI_Datatype datatype_for(Element element);

// ---- handles.c

void handles_report_leaks(void);

// ---- clock.c

typedef struct {
    uint32_t calls;
    uint64_t news, news_before_call; // how often this rank has heard from another
    uint64_t era;                    // names its latest blocking collective
    bool is_quiet;                   // it has heard nothing since
} Clock;

extern Clock rank_clock;

void clock_note_news(void);
void clock_start_era(const Operation *collective);

// ---- logs.c

// Returns the entry's position plus 1, or 0 if the log is full.
uint32_t log_add(LogKind kind, LogEntry entry, MPI_Datatype type);
bool log_has_room(LogKind kind);
// An entry for the operation, with the count of its data.
LogEntry log_entry(const Operation *operation, Role role, int64_t count);
// For arguments of the current collective that all ranks must give alike.
void log_arguments(uint64_t digest);
// The current call waits for the entry at this position, from 1.
void log_wait(LogKind kind, uint32_t position);
// These two under the lock.
void log_transfer(Transfer *transfer);
void log_receive_end(const Transfer *receive, Role role, int peer, int tag);

// ---- buffers.c

typedef enum {
    USE_WRITES = 1,
    USE_AT_MOST = 2, // a receive, whose message may be shorter
    USE_REDUCES = 4,
    USE_IN_PLACE = 8,  // the library is known to cope if the call's two buffers overlap
    USE_LATER = 16,    // by a persistent request that is not started
    USE_AGAIN = 32,    // by one that has been
    USE_COMPUTES = 64, // a reduction that takes its elements for numbers
    USE_PARTLY = 128,  // the rank's own share stays where it is, so the program may use it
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
// Returns the datatype that fits the window's C type, or NULL.
MPI_Datatype buffer_check_window(uint64_t *room, const void *start, uint64_t size);
// An array of counts, requests or the like.
void buffer_check_list(const void *start, int count, size_t item_size, const char *items);

// ---- notes.c

enum { NAME_MAX_SHOWN = 48 };

// What the compiler knew of a buffer.
typedef struct {
    uintptr_t start;
    const char *name; // BUFFER_UNNAMED if it is not known or is long
    uint64_t room, size, padding;
    int pointee;
    bool type_is_spelt;
} Note;

extern const char BUFFER_UNNAMED[];

Note note_of(const void *start);
void notes_check_numbers(void);
void notes_forget(void);

// ---- buffer_types.c

// The first element of the buffer's family and size, or ELEMENT_UNKNOWN.
Element note_element(const Note *note);
// `covers_all` says that the call's bytes are exactly the buffer's.
void buffer_check_type(const Note *note, const Datatype *type, unsigned flags, int64_t elements,
                       bool covers_all);

// ---- heap.c

// The bytes from here to the end of a block from malloc, or ROOM_UNKNOWN.
uint64_t heap_room(uintptr_t address);

// ---- statics.c

// The same for a variable of the executable.
uint64_t static_room(uintptr_t address);

// ---- stack.c

// The same up to the end of the function's frame that holds it.
uint64_t stack_room(uintptr_t address);
// Whether it lay in the frame of a function of the main thread that has returned.
bool stack_has_left(uintptr_t address);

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
const char *pending_name(const Pending *pending);
// Reports a touch of a buffer: as an error as soon as it is known to matter.
void pending_report_touch(Pending *pending, uint64_t offset, Finding *finding);
// As a call begins, and as the program frees these bytes.
void pending_check_lifetimes(void);
void pending_check_free(Span block);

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

// ---- wildcards.c

// Under the lock, when a receive from any rank has taken this peer's message.
void wildcard_note_sender(const Transfer *receive, int peer);

// ---- polls.c

// Under the lock, after a call that found nothing.
void poll_failed(void);
// Whether this poll's operations are to be noted, with poll_note under the lock.
bool poll_is_sampled(void);
void poll_note(const Operation *operation);
// Under the lock, as any call returns.
void polls_leave_call(void);

#pragma GCC visibility pop

#endif
