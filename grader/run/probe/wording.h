// Calls and deadlocks in words, made of checked numbers and names only.
#ifndef PROBE_WORDING_H
#define PROBE_WORDING_H

#include "probe/matching.h"

// "MPI_Irecv from rank 1, tag 0"
void describe_operation(Buf *out, const RankRecord *record, const Operation *operation);
// "MPI_Wait for MPI_Irecv from rank 1, tag 0"
void describe_call(Buf *out, const RankRecord *record, const RecordCall *call);
// "rank 1", "ranks 0 and 1" or "ranks 0, 2 and 4-7", for those that are chosen. Returns how many.
int describe_ranks(Buf *out, const bool *chosen, int count);
// One sentence on why the ranks are stuck, given the blockers from find_blockers.
void describe_cause(Buf *out, const Records *records, const Blocker *blockers,
                    bool synchronous_sends);

#endif
