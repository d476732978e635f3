// Reads the ranks' records. Whatever comes out has been checked: each count, index, rank and name
// may be used as it is.
#ifndef PROBE_READING_H
#define PROBE_READING_H

#include "base/vec.h"
#include "mpi/record.h"
#include "probe/probe.h"

typedef enum { RECORD_ABSENT, RECORD_DAMAGED, RECORD_SOUND } RecordState;

// All zeros unless it is sound. The tables are as long as the header says.
typedef struct {
    RecordState state;
    RecordHeader header;
    const char **names; // NULL for a function that was not called
    const RecordSite *sites;
    const RecordCommunicator *communicators;
    const RecordChannel *channels;
    const Operation *requests;
    const RecordType *types;
    const LogEntry *logs[LOG_KINDS];
    uint32_t log_limit; // a log of this length may lack later entries
    const uint64_t *sizes;
    const RecordTraffic *sent_to, *parts_to; // as long as traffic_count() says
} RankRecord;

typedef struct {
    int count;
    RankRecord *ranks;
} Records;

// Only its magic is checked.
bool header_read(RecordHeader *out, const ProbeSource *source, int rank);
// Tables that do not fit into a rank's share of the grader's memory are cut, which leaves a gap.
Records records_read(Arena *arena, const ProbeSource *source);

int traffic_count(int ranks);
const char *function_name(const RankRecord *record, uint32_t function);
const Frames *frames_at(const RankRecord *record, uint32_t site);
// The call that the rank is in, or NULL. Of several threads', one that waits.
const RecordCall *current_call(const RecordHeader *header);

#endif
