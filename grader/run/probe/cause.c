// Picks, of all that is true of a deadlock, what most likely points at the mistake.
#include "probe/wording.h"

enum { CYCLE_SHOWN = 8 };

typedef struct {
    Cause *cause;
    Buf *out;
    LogFindings mismatches;
    Arena arena;
    CallMatcher matcher;
    const RankRecord *ranks;
    const Blocker *blockers;
    int count;
} Deadlock;

static OperationKind kind_of(const Deadlock *deadlock, int rank) {
    const Operation *operation = deadlock->blockers[rank].operation;
    if (!operation)
        return OPERATION_NONE;
    return operation->kind == OPERATION_PROBE ? OPERATION_RECEIVE : operation->kind;
}

static bool has_finished(const Deadlock *deadlock, int rank) {
    return !deadlock->blockers[rank].operation;
}

static bool *no_ranks(Deadlock *deadlock) {
    return arena_alloc(&deadlock->arena, (size_t)deadlock->count);
}

static bool waits_for(Deadlock *deadlock, int rank, int other) {
    const Operation *operation = deadlock->blockers[rank].operation;
    if (operation->kind == OPERATION_COLLECTIVE)
        return is_missing_from(&deadlock->matcher, other, rank, operation);
    if (operation->peer != PEER_ANY)
        return operation->peer == other;
    return other != rank &&
           is_member(find_communicator(&deadlock->ranks[rank], operation->communicator), other);
}

static bool say_disagreement(Deadlock *deadlock, int rank) {
    Disagreement found;
    if (kind_of(deadlock, rank) != OPERATION_COLLECTIVE ||
        !find_disagreement(&found, &deadlock->matcher, rank, deadlock->blockers[rank].operation))
        return false;
    describe_disagreement(deadlock->out, deadlock->matcher.records, &found);
    for (int i = 0; i < 2; i++)
        deadlock->cause->sides[i] =
            (Side){found.ranks[i], found.calls[i].function, found.calls[i].site};
    return true;
}

static bool say_mismatch(Deadlock *deadlock, int rank) {
    const LogFinding *found =
        kind_of(deadlock, rank) == OPERATION_COLLECTIVE
            ? find_mismatch_before(&deadlock->mismatches, deadlock->blockers[rank].operation)
            : NULL;
    if (found) {
        buf_add_text(deadlock->out, found->text);
        memcpy(deadlock->cause->sides, found->sides, sizeof found->sides);
    }
    return found != NULL;
}

static bool say_epoch(Deadlock *deadlock, int rank) {
    const Operation *signal = deadlock->blockers[rank].operation;
    const RecordCall *call = current_call(&deadlock->ranks[rank].header);
    if (!signal || !call || !(signal->flags & OPERATION_EPOCH))
        return false;
    buf_format(deadlock->out, "rank %d waits in %s for rank %d to call %s", rank,
               function_name(&deadlock->ranks[rank], call->function), signal->peer,
               signal->tag == SIGNAL_POST ? "MPI_Win_post" : "MPI_Win_start and MPI_Win_complete");
    return true;
}

static bool say_lock(Deadlock *deadlock, int rank) {
    const Operation *lock = deadlock->blockers[rank].operation;
    int holder = kind_of(deadlock, rank) == OPERATION_LOCK
                     ? find_lock_holder(&deadlock->matcher, rank, lock)
                     : -1;
    if (holder >= 0)
        buf_format(deadlock->out,
                   "rank %d waits in %s for a lock that rank %d holds; unlock a window before "
                   "waiting for another rank",
                   rank, function_name(&deadlock->ranks[rank], lock->function), holder);
    return holder >= 0;
}

static const char *verb_of(const Deadlock *deadlock, int rank) {
    return deadlock->blockers[rank].polls ? "polls" : "waits";
}

static bool say_stray_message(Deadlock *deadlock, int rank, int sender) {
    const Operation *receive = deadlock->blockers[rank].operation;
    const RankRecord *record = &deadlock->ranks[sender];
    deadlock->matcher.steps += record->header.channel_count;
    for (uint32_t i = record->header.channel_count; i-- > 0;) {
        const RecordChannel *channel = &record->channels[i];
        bool same_communicator = channel->communicator == receive->communicator;
        bool same_tag = receive->tag == TAG_ANY || channel->tag == receive->tag;
        if (channel->peer != rank || channel->tag < 0 || same_communicator == same_tag ||
            !count_unclaimed(&deadlock->matcher, sender, channel))
            continue;
        deadlock->cause->sides[0] = (Side){sender, channel->function, channel->site};
        if (same_communicator)
            buf_format(deadlock->out,
                       "rank %d %s for a message with tag %d, but rank %d sent it one with tag %d",
                       rank, verb_of(deadlock, rank), receive->tag, sender, channel->tag);
        else
            buf_format(deadlock->out,
                       "rank %d %s for a message that rank %d sent on another communicator", rank,
                       verb_of(deadlock, rank), sender);
        return true;
    }
    return false;
}

static bool say_other_tag(Deadlock *deadlock, int rank) {
    if (kind_of(deadlock, rank) != OPERATION_RECEIVE)
        return false;
    for (int sender = 0; sender < deadlock->count && !matcher_is_spent(&deadlock->matcher);
         sender++)
        if (waits_for(deadlock, rank, sender) && say_stray_message(deadlock, rank, sender))
            return true;
    return false;
}

// "ranks 0 and 2 wait in MPI_Barrier"
static void say_who_waits_in_collective(Deadlock *deadlock, int rank) {
    const Operation *collective = deadlock->blockers[rank].operation;
    bool *inside = no_ranks(deadlock);
    for (int other = 0; other < deadlock->count; other++) {
        const Operation *theirs = deadlock->blockers[other].operation;
        inside[other] = kind_of(deadlock, other) == OPERATION_COLLECTIVE &&
                        theirs->communicator == collective->communicator &&
                        theirs->number == collective->number;
    }
    int count = describe_ranks(deadlock->out, inside, deadlock->count);
    buf_format(deadlock->out, " %s in %s", count == 1 ? "waits" : "wait",
               function_name(&deadlock->ranks[rank], collective->function));
}

static bool say_skipped_collective(Deadlock *deadlock, int rank) {
    if (kind_of(deadlock, rank) != OPERATION_COLLECTIVE)
        return false;
    bool *skipped = no_ranks(deadlock), any = false;
    for (int other = 0; other < deadlock->count; other++)
        any |= skipped[other] = has_finished(deadlock, other) && waits_for(deadlock, rank, other);
    if (!any)
        return false;
    say_who_waits_in_collective(deadlock, rank);
    buf_add_text(deadlock->out, ", which ");
    describe_ranks(deadlock->out, skipped, deadlock->count);
    buf_add_text(deadlock->out, " skipped before calling MPI_Finalize");
    return true;
}

// The first rank that this one waits for and that has not finished, or -1.
static int next_awaited_rank(Deadlock *deadlock, int rank) {
    for (int other = 0; other < deadlock->count; other++)
        if (!has_finished(deadlock, other) && waits_for(deadlock, rank, other))
            return other;
    return -1;
}

static bool say_finished_peer(Deadlock *deadlock, int rank) {
    OperationKind kind = kind_of(deadlock, rank);
    if ((kind != OPERATION_SEND && kind != OPERATION_RECEIVE) ||
        next_awaited_rank(deadlock, rank) >= 0)
        return false;
    int peer = deadlock->blockers[rank].operation->peer;
    buf_format(deadlock->out, "rank %d ", rank);
    if (kind == OPERATION_SEND)
        buf_format(deadlock->out, "sends to rank %d, which has already finished without receiving",
                   peer);
    else if (peer == PEER_ANY)
        buf_add_text(deadlock->out, "waits for a message from any rank, but all others that could "
                                    "send one have already finished");
    else
        buf_format(deadlock->out, "%s for a message from rank %d, which has already finished",
                   verb_of(deadlock, rank), peer);
    return true;
}

typedef VEC(int) Cycle;

// Follows who waits for whom until a rank comes round again. Empty if the line ends before.
static Cycle find_cycle(Deadlock *deadlock, int rank) {
    bool *seen = no_ranks(deadlock);
    for (; rank >= 0 && !seen[rank]; rank = next_awaited_rank(deadlock, rank))
        seen[rank] = true;
    Cycle cycle = {0};
    for (; rank >= 0 && seen[rank]; rank = next_awaited_rank(deadlock, rank)) {
        seen[rank] = false;
        *VEC_ADD(&deadlock->arena, &cycle) = rank;
    }
    return cycle;
}

static void say_uniform_cycle(Deadlock *deadlock, const Cycle *cycle, OperationKind kind) {
    const char *wanted = kind == OPERATION_SEND ? "receive" : "send";
    bool *members = no_ranks(deadlock);
    VEC_EACH (rank, cycle)
        members[*rank] = true;
    describe_ranks(deadlock->out, members, deadlock->count);
    if (cycle->count == 1)
        buf_format(deadlock->out, " waits for itself to %s", wanted);
    else if (cycle->count == 2)
        buf_format(deadlock->out, " each wait for the other to %s first", wanted);
    else
        buf_format(deadlock->out, " wait in a cycle, each for another to %s first", wanted);
}

static void say_collective_in_cycle(Deadlock *deadlock, int rank) {
    int missing = next_awaited_rank(deadlock, rank);
    const RankRecord *record = &deadlock->ranks[missing];
    const Operation *operation = deadlock->blockers[missing].operation;
    say_who_waits_in_collective(deadlock, rank);
    buf_format(deadlock->out, ", which rank %d has not called: it waits in ", missing);
    describe_operation(deadlock->out, record, operation);
    if (operation->kind == OPERATION_COLLECTIVE &&
        operation->communicator != deadlock->blockers[rank].operation->communicator)
        buf_add_text(deadlock->out, " on another communicator");
}

static void say_mixed_cycle(Deadlock *deadlock, const Cycle *cycle) {
    buf_add_text(deadlock->out, "the ranks wait in a cycle: ");
    for (size_t i = 0; i < cycle->count && i < CYCLE_SHOWN; i++)
        buf_format(deadlock->out, "%srank %d for rank %d to %s", i ? ", " : "", cycle->items[i],
                   cycle->items[(i + 1) % cycle->count],
                   kind_of(deadlock, cycle->items[i]) == OPERATION_SEND ? "receive" : "send");
    buf_add_text(deadlock->out, cycle->count > CYCLE_SHOWN ? ", and so on" : "");
}

static bool say_cycle(Deadlock *deadlock, int start) {
    if (has_finished(deadlock, start))
        return false;
    Cycle cycle = find_cycle(deadlock, start);
    if (!cycle.count)
        return false;
    OperationKind kind = kind_of(deadlock, cycle.items[0]);
    bool uniform = true;
    VEC_EACH (rank, &cycle) {
        if (kind_of(deadlock, *rank) == OPERATION_COLLECTIVE) {
            say_collective_in_cycle(deadlock, *rank);
            return true;
        }
        uniform &= kind_of(deadlock, *rank) == kind;
    }
    if (uniform)
        say_uniform_cycle(deadlock, &cycle, kind);
    else
        say_mixed_cycle(deadlock, &cycle);
    return true;
}

static bool say_only_wildcards(Deadlock *deadlock) {
    for (int rank = 0; rank < deadlock->count; rank++)
        if (kind_of(deadlock, rank) != OPERATION_RECEIVE ||
            deadlock->blockers[rank].operation->peer != PEER_ANY)
            return false;
    buf_add_text(deadlock->out, "every rank waits for a message from any rank, and none sends one");
    return true;
}

static bool say_of_any_rank(Deadlock *deadlock, bool (*say)(Deadlock *, int)) {
    for (int rank = 0; rank < deadlock->count && !matcher_is_spent(&deadlock->matcher); rank++)
        if (say(deadlock, rank))
            return true;
    return false;
}

static void say_buffering(Deadlock *deadlock, bool synchronous_sends) {
    for (int rank = 0; rank < deadlock->count; rank++) {
        if (kind_of(deadlock, rank) != OPERATION_SEND)
            continue;
        uint32_t flags = deadlock->blockers[rank].operation->flags;
        if (synchronous_sends && flags & OPERATION_MADE_SYNCHRONOUS)
            buf_add_text(deadlock->out,
                         "; this test runs standard sends as synchronous ones, as MPI "
                         "may: code that only works thanks to buffering hangs");
        else if (!(flags & OPERATION_SYNCHRONOUS))
            buf_add_text(deadlock->out, "; a send may wait for its receive, and a large one does");
        else
            continue;
        return;
    }
}

void describe_cause(Cause *cause, const Records *records, const Blocker *blockers,
                    bool synchronous_sends) {
    Buf *out = &cause->text;
    cause->sides[0].rank = cause->sides[1].rank = -1;
    Deadlock deadlock = {.cause = cause,
                         .out = out,
                         .matcher = {.records = records},
                         .ranks = records->ranks,
                         .blockers = blockers,
                         .count = records->count};
    deadlock.mismatches =
        findings_of_collectives(&deadlock.arena, &(CallMatcher){.records = records});
    cause->by_collectives =
        say_of_any_rank(&deadlock, say_disagreement) || say_of_any_rank(&deadlock, say_mismatch);
    bool said = cause->by_collectives || say_of_any_rank(&deadlock, say_lock) ||
                say_of_any_rank(&deadlock, say_epoch) ||
                say_of_any_rank(&deadlock, say_other_tag) ||
                say_of_any_rank(&deadlock, say_skipped_collective) ||
                say_of_any_rank(&deadlock, say_finished_peer) || say_only_wildcards(&deadlock) ||
                say_of_any_rank(&deadlock, say_cycle);
    if (!said)
        buf_add_text(out, "all ranks are blocked, and none of their calls can match");
    say_buffering(&deadlock, synchronous_sends);
    arena_dispose(&deadlock.arena);
}
