// Decides, from the records of one moment, whether any blocked call can still end. Every doubt
// counts as "it can".
#ifndef PROBE_MATCHING_H
#define PROBE_MATCHING_H

#include "probe/reading.h"

typedef struct {
    const Records *records;
    // Records may be forged to make the search long. Past a limit, nothing is stuck any more.
    uint64_t steps;
    struct Mismatches *mismatches; // kept by find_blockers
    bool time_is_up;               // so a rank that only polls counts as blocked
} CallMatcher;

// Why a rank cannot go on.
typedef struct {
    const Operation *operation; // NULL in MPI_Finalize
    // How often each rank must be seen to look for messages, with nothing changing, before this is
    // believed. It is more for a call that MPI may end without its partner.
    unsigned rounds;
    bool polls, is_busy; // one that counts or works between its polls may yet give up
} Blocker;

// Fills one Blocker a rank. False unless all ranks are blocked and no call can match.
bool find_blockers(Blocker *out, const Records *records, bool time_is_up);

bool matcher_is_spent(const CallMatcher *matcher);
bool rank_is_finishing(const RankRecord *record);
const RecordCommunicator *find_communicator(const RankRecord *record, uint64_t id);
bool is_member(const RecordCommunicator *communicator, int rank);
// How many of the messages in the sender's channel no receive has taken or is posted to take.
uint64_t count_unclaimed(CallMatcher *matcher, int sender, const RecordChannel *channel);

// The channel of a message that the posted receive has surely taken, or NULL.
const RecordChannel *find_message_for(int *sender, CallMatcher *matcher, int rank,
                                      const Operation *receive);

// Another rank that holds a lock with which this one cannot be held, or -1.
int find_lock_holder(CallMatcher *matcher, int rank, const Operation *lock);

// Two ranks that made different calls as the same collective.
typedef struct {
    int ranks[2];
    RecordCollective calls[2];
} Disagreement;

// Looks at the collective that `rank` waits in, and at those shortly before it.
bool find_disagreement(Disagreement *out, CallMatcher *matcher, int rank,
                       const Operation *collective);
// Whether `other` belongs in the collective that `rank` waits in, and has not entered it.
bool is_missing_from(CallMatcher *matcher, int other, int rank, const Operation *collective);

#endif
