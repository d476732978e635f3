// The layout of $PARGRADE_PROBE/rank-N. The probe maps it; the grader reads it and trusts nothing.
// Ranks are those of MPI_COMM_WORLD unless called local. Only the used start of a table is touched.
#ifndef INSIDE_MPI_RECORD_H
#define INSIDE_MPI_RECORD_H

#include "common/frames.h"

#define RECORD_MAGIC UINT64_C(0x3130626f72706770)
#define COMMUNICATOR_UNKNOWN UINT64_C(0)
#define COMMUNICATOR_WORLD UINT64_C(1)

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
};

enum { PEER_ANY = -1, PEER_NONE = -2, TAG_ANY = -1, ROOT_NONE = -1 };

typedef enum { PHASE_NEW, PHASE_STARTING, PHASE_RUNNING, PHASE_FINALIZED } Phase;

// What the record lacks.
typedef enum {
    GAP_SITES = 1,
    GAP_SIZES = 2,
    GAP_MESSAGES = 4, // which messages are under way
    GAP_THREADS = 8,  // another thread may still make the call that a blocked one waits for
} Gap;

typedef enum {
    OPERATION_NONE,
    OPERATION_SEND,
    OPERATION_RECEIVE,
    OPERATION_PROBE,
    OPERATION_COLLECTIVE,
} OperationKind;

typedef enum {
    OPERATION_SYNCHRONOUS = 1,      // a send that cannot end before its receive starts
    OPERATION_MADE_SYNCHRONOUS = 2, // and that was a standard one as written
    OPERATION_MAY_END_ALONE = 4,    // buffered, or among neighbours only
    OPERATION_PERSISTENT = 8,
    OPERATION_INACTIVE = 16, // persistent, and not started
    OPERATION_FREED = 32,    // the program gave up the request, so we never learn of its end
    OPERATION_CANCELLED = 64,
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
    WAITS_FOR_NOTHING,    // or for something that is not modelled
    WAITS_FOR_OPERATIONS, // all of the call's own
    WAITS_FOR_REQUEST,    // any one that is awaited; the call holds a copy of the first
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

typedef struct {
    uint64_t magic;
    uint64_t version; // grows with every change but that of `turns`; odd during one
    uint64_t turns;   // how often the MPI library has looked for messages
    uint64_t wait_number;
    uint32_t phase, gaps;
    uint32_t site_count, communicator_count, channel_count, request_count, size_count;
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
} RecordCollective;

typedef struct {
    uint64_t id;
    uint64_t collectives;                     // how many this rank has entered
    RecordCollective history[RECORD_HISTORY]; // the latest, by their number modulo the size
    uint8_t members[RECORD_RANKS / 8];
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
} Record;

#endif
