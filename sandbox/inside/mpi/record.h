// The layout of $PARGRADE_PROBE/rank-N. The probe maps it; the grader reads it and trusts nothing.
// Ranks are those of MPI_COMM_WORLD unless called local. Only the used start of a table is touched.
#ifndef INSIDE_MPI_RECORD_H
#define INSIDE_MPI_RECORD_H

#include "common/frames.h"
#include "mpi/elements.h"

#define RECORD_MAGIC UINT64_C(0x3130626f72706770)
#define COMMUNICATOR_UNKNOWN UINT64_C(0)
#define COMMUNICATOR_WORLD UINT64_C(1)
#define ROOM_UNKNOWN UINT64_MAX

enum {
    RECORD_RANKS = 1024,
    RECORD_FUNCTIONS = 1024,
    RECORD_NAME_SIZE = 48,
    RECORD_SITES = 2048,
    RECORD_THREADS = 8,
    RECORD_COMMUNICATORS = 128,
    RECORD_HISTORY = 16,
    RECORD_CHANNELS = 8192,
    RECORD_REQUESTS = 4096,
    RECORD_SIZES = 1024,
    RECORD_ERROR_SIZE = 160,
    RECORD_LOG = 4096,
    RECORD_TYPES = 128,
    RECORD_POLLED = 8,
    TYPE_RUNS = 14,
};

// These stand for a function where the program itself touches a window.
enum { FUNCTION_READ = RECORD_FUNCTIONS, FUNCTION_WRITE };

enum { PEER_ANY = -1, PEER_NONE = -2, TAG_ANY = -1, ROOT_NONE = -1 };
// The tags of the signals that MPI_Win_post and MPI_Win_complete send.
enum { SIGNAL_POST = -2, SIGNAL_COMPLETE = -3 };

typedef enum { PHASE_NEW, PHASE_STARTING, PHASE_RUNNING, PHASE_FINALIZED } Phase;

// What the record lacks.
typedef enum {
    GAP_SITES = 1,
    GAP_SIZES = 2,
    GAP_MESSAGES = 4, // which messages are under way
    GAP_THREADS = 8,  // another thread may still make the call that a blocked one waits for
    GAP_ORDER = 16,   // several threads have communicated, in an order that is not known
    GAP_CHOICES = 32, // what the rank would have done if its messages had come at other times
} Gap;

typedef enum {
    OPERATION_NONE,
    OPERATION_SEND,
    OPERATION_RECEIVE,
    OPERATION_PROBE,
    OPERATION_COLLECTIVE,
    OPERATION_LOCK, // of the peer's window, or of all; the tag says whether it is exclusive
} OperationKind;

typedef enum {
    OPERATION_SYNCHRONOUS = 1,      // a send that cannot end before its receive starts
    OPERATION_MADE_SYNCHRONOUS = 2, // and that was a standard one as written
    OPERATION_MAY_END_ALONE = 4,    // buffered, or among neighbours only
    OPERATION_PERSISTENT = 8,
    OPERATION_INACTIVE = 16, // persistent, and not started
    OPERATION_FREED = 32,    // the program gave up the request, so we never learn of its end
    OPERATION_CANCELLED = 64,
    OPERATION_EPOCH = 128,        // a signal between the ranks of a window, or a lock
    OPERATION_SEEN = 256,         // the program has asked whether it is over
    OPERATION_WRITES = 512,       // a collective that has results for this rank
    OPERATION_OVERWRITTEN = 1024, // a later request was put in its place
} OperationFlag;

typedef struct {
    uint64_t communicator; // the same number on each of its ranks
    // From 1. A send's place in its channel, a receive's among the rank's receives, a collective's
    // among those of its communicator.
    uint64_t number;
    uint64_t bytes;
    uint64_t awaited; // equals the header's `wait_number` while the rank waits for this request
    int32_t peer;
    int32_t local_peer; // as the program wrote it; a collective's root
    int32_t tag;
    uint16_t function, site;
    uint32_t kind, flags;
} Operation;

typedef enum {
    WAITS_FOR_NOTHING,      // or for something that is not modelled
    WAITS_FOR_OPERATIONS,   // all of the call's own
    WAITS_FOR_REQUEST,      // any one that is awaited; the call holds a copy of the first
    WAITS_FOR_ALL_REQUESTS, // that are awaited
    WAITS_FOR_FINALIZE,
} Waiting;

typedef struct {
    uint32_t used;
    uint16_t function, site;
    uint32_t waiting, operation_count;
    Operation operations[2];
} RecordCall;

typedef enum {
    FAILURE_NONE,
    FAILURE_ERROR,
    FAILURE_ABORT,
    FAILURE_BEFORE_INIT,
    FAILURE_AFTER_FINALIZE,
    FAILURE_SECOND_INIT,
} FailureKind;

typedef struct {
    uint32_t kind, function;
    int32_t code;
    Frames frames;
    uint64_t nanoseconds; // CLOCK_MONOTONIC
    char text[RECORD_ERROR_SIZE];
} RecordFailure;

// A type signature: these runs, over and over until the size is reached. Without runs it is not
// known.
typedef struct {
    uint32_t element, count;
} TypeRun;

typedef struct {
    uint64_t size, run_count;
    TypeRun runs[TYPE_RUNS];
} RecordType;

typedef enum { LOG_MESSAGES, LOG_COLLECTIVES, LOG_KINDS } LogKind;

typedef enum {
    ROLE_SEND,    // in a collective, to one peer or to each
    ROLE_RECEIVE, // that has ended, with its message's peer and tag; in a collective, as a send
    ROLE_POSTED,
    ROLE_IN_DOUBT, // posted, and the program has tried to cancel it
    ROLE_CANCELLED,
    ROLE_CALL,   // the tag is its root; the count stands for its other arguments, or is 0
    ROLE_REDUCE, // the tag is a Reduction
    ROLE_WINDOW, // the count is its bytes, and the tag its unit of displacements
    ROLE_ORIGIN, // the local data of the access that follows
    // The tag is an Epoch. The room is the displacement, if the data there has no gaps.
    ROLE_PUT,
    ROLE_GET,
    ROLE_ACCUMULATE,
    ROLE_EXCHANGE, // an accumulate that fetches; its origin is the result
    ROLE_FETCH,    // the same, changing nothing
    // The same for one byte of the rank's own window, whose offset is the room.
    ROLE_WRITE,
    ROLE_READ,
    ROLE_UNPROVEN_READ, // the optimiser may have added it
} Role;

// What an access's number stands for.
typedef enum {
    EPOCH_UNKNOWN,
    EPOCH_FENCE, // the fence that opened it
    EPOCH_QUIET, // an era, in which its rank has heard from no other and holds no exclusive lock
} Epoch;

typedef enum { WILDCARD_NONE, WILDCARD_WITH_STATUS, WILDCARD_BLIND } Wildcard;

typedef struct {
    // As in an Operation, but that a message's number is an era: it names the rank's latest
    // blocking collective. A send has 0 if its rank has heard from another since.
    uint64_t communicator, number;
    uint64_t count;
    uint64_t room; // of a receive's buffer, in bytes, if that is less than its count asks for
    int32_t peer, tag;
    uint16_t function, site;
    uint8_t type; // its place among the record's types plus 1, or 0
    uint8_t role, wildcard;
    uint8_t has_heard;   // of an access: from another rank, since the fence
    uint32_t start, end; // which of the rank's calls began it, and which waited for it; else 0
} LogEntry;

typedef struct {
    uint64_t magic;
    uint64_t version; // grows with every change but that of `turns`; odd during one
    uint64_t turns;   // how often the MPI library has looked for messages
    uint64_t wait_number;
    uint32_t phase, gaps;
    uint32_t site_count, communicator_count, channel_count, request_count, size_count;
    uint32_t type_count, log_counts[LOG_KINDS];
    uint32_t polled_count;
    uint64_t idle_polls; // the latest that found nothing, and between which the program did nothing
    Operation polled[RECORD_POLLED];
    uint64_t messages_sent, bytes_sent, messages_received, collectives;
    RecordCall calls[RECORD_THREADS]; // those that the rank is in
    RecordCall last;
    RecordFailure failure;
} RecordHeader;

// In these tables the key comes first.
typedef struct {
    uint32_t function;
    Frames frames;
    uint64_t count;
    uint64_t idle_count; // equals `count` if no call moved anything between ranks
} RecordSite;

// The messages between this rank and one peer with one tag, which MPI keeps in order.
typedef struct {
    uint64_t communicator;
    int32_t peer, tag;
    uint64_t sent, received; // sends that started; receives that ended
    uint16_t function, site; // of the latest send
} RecordChannel;

typedef struct {
    uint32_t function;
    int32_t root;
    uint32_t site;
} RecordCollective;

typedef struct {
    uint64_t id;
    uint64_t collectives;                     // how many this rank has entered
    RecordCollective history[RECORD_HISTORY]; // the latest, by their number modulo the size
    uint8_t members[RECORD_RANKS / 8];        // of both groups, for an intercommunicator
} RecordCommunicator;

typedef struct {
    uint64_t messages, bytes;
} RecordTraffic;

typedef struct {
    char text[RECORD_NAME_SIZE];
} RecordName;

typedef struct {
    RecordHeader header;
    RecordName names[RECORD_FUNCTIONS]; // of the functions that were called
    RecordTraffic sent_to[RECORD_RANKS];
    RecordTraffic parts_to[RECORD_RANKS]; // in collectives
    uint64_t sizes[RECORD_SIZES];
    RecordSite sites[RECORD_SITES];
    RecordCommunicator communicators[RECORD_COMMUNICATORS];
    RecordChannel channels[RECORD_CHANNELS];
    Operation requests[RECORD_REQUESTS]; // OPERATION_NONE where free
    RecordType types[RECORD_TYPES];
    LogEntry logs[LOG_KINDS][RECORD_LOG]; // the first, in the order of their calls
} Record;

#endif
