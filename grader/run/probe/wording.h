// Calls and deadlocks in words, made of checked numbers and names only.
#ifndef PROBE_WORDING_H
#define PROBE_WORDING_H

#include "probe/findings.h"

// "MPI_Irecv from rank 1, tag 0"
void describe_operation(Buf *out, const RankRecord *record, const Operation *operation);
// "MPI_Wait for MPI_Irecv from rank 1, tag 0"
void describe_call(Buf *out, const RankRecord *record, const RecordCall *call);
// "rank 1", "ranks 0 and 1" or "ranks 0, 2 and 4-7", for those that are chosen. Returns how many.
int describe_ranks(Buf *out, const bool *chosen, int count);
void describe_disagreement(Buf *out, const Records *records, const Disagreement *found);
// What to do about a request that is never completed.
const char *advice_for_request(const Operation *request);

typedef struct {
    Buf text;
    Side sides[2]; // calls that are part of it, and are over; a rank of -1 for none
    bool by_collectives;
} Cause;

// One sentence on why the ranks are stuck, given the blockers from find_blockers.
void describe_cause(Cause *cause, const Records *records, const Blocker *blockers,
                    bool synchronous_sends);

#endif
