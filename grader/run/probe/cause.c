// Picks, of all that is true of a deadlock, what most likely points at the mistake.
#include "probe/wording.h"

enum { CYCLE_SHOWN = 8 };

typedef struct {
    Buf *out;
    Arena arena;
    Matcher matcher;
    const RankRecord *ranks;
    const Hold *holds;
    int count;
} Inquiry;

static OperationKind kind_of(const Inquiry *inquiry, int rank) {
    const Operation *operation = inquiry->holds[rank].operation;
    if (!operation)
        return OPERATION_NONE;
    return operation->kind == OPERATION_PROBE ? OPERATION_RECEIVE : operation->kind;
}

static bool has_finished(const Inquiry *inquiry, int rank) {
    return !inquiry->holds[rank].operation;
}

static bool *no_ranks(Inquiry *inquiry) {
    return arena_alloc(&inquiry->arena, (size_t)inquiry->count);
}

static bool waits_for(Inquiry *inquiry, int rank, int other) {
    const Operation *operation = inquiry->holds[rank].operation;
    if (operation->kind == OPERATION_COLLECTIVE)
        return is_missing_from(&inquiry->matcher, other, rank, operation);
    if (operation->peer != PEER_ANY)
        return operation->peer == other;
    return other != rank &&
           is_member(find_communicator(&inquiry->ranks[rank], operation->communicator), other);
}

static bool say_disagreement(Inquiry *inquiry, int rank) {
    Disagreement found;
    if (kind_of(inquiry, rank) != OPERATION_COLLECTIVE ||
        !find_disagreement(&found, &inquiry->matcher, rank, inquiry->holds[rank].operation))
        return false;
    int low = found.ranks[0] > found.ranks[1], high = !low;
    const char *name = function_name(&inquiry->ranks[found.ranks[low]], found.calls[low].function);
    if (found.calls[low].function == found.calls[high].function)
        buf_format(inquiry->out, "rank %d calls %s with root %d, but rank %d with root %d",
                   found.ranks[low], name, found.calls[low].root, found.ranks[high],
                   found.calls[high].root);
    else
        buf_format(inquiry->out,
                   "rank %d calls %s where rank %d calls %s; all ranks of a communicator must call "
                   "the same collectives in the same order",
                   found.ranks[low], name, found.ranks[high],
                   function_name(&inquiry->ranks[found.ranks[high]], found.calls[high].function));
    return true;
}

static bool say_stray_message(Inquiry *inquiry, int rank, int sender) {
    const Operation *receive = inquiry->holds[rank].operation;
    const RankRecord *record = &inquiry->ranks[sender];
    inquiry->matcher.steps += record->header.channel_count;
    for (uint32_t i = record->header.channel_count; i-- > 0;) {
        const RecordChannel *channel = &record->channels[i];
        bool same_communicator = channel->communicator == receive->communicator;
        bool same_tag = receive->tag == TAG_ANY || channel->tag == receive->tag;
        if (channel->peer != rank || same_communicator == same_tag ||
            !count_unclaimed(&inquiry->matcher, sender, channel))
            continue;
        if (same_communicator)
            buf_format(
                inquiry->out,
                "rank %d waits for a message with tag %d, but rank %d sent it one with tag %d",
                rank, receive->tag, sender, channel->tag);
        else
            buf_format(inquiry->out,
                       "rank %d waits for a message that rank %d sent on another communicator",
                       rank, sender);
        return true;
    }
    return false;
}

static bool say_other_tag(Inquiry *inquiry, int rank) {
    if (kind_of(inquiry, rank) != OPERATION_RECEIVE)
        return false;
    for (int sender = 0; sender < inquiry->count && !matcher_is_spent(&inquiry->matcher); sender++)
        if (waits_for(inquiry, rank, sender) && say_stray_message(inquiry, rank, sender))
            return true;
    return false;
}

// "ranks 0 and 2 wait in MPI_Barrier"
static void say_who_waits_in_collective(Inquiry *inquiry, int rank) {
    const Operation *collective = inquiry->holds[rank].operation;
    bool *inside = no_ranks(inquiry);
    for (int other = 0; other < inquiry->count; other++) {
        const Operation *theirs = inquiry->holds[other].operation;
        inside[other] = kind_of(inquiry, other) == OPERATION_COLLECTIVE &&
                        theirs->communicator == collective->communicator &&
                        theirs->number == collective->number;
    }
    int count = word_ranks(inquiry->out, inside, inquiry->count);
    buf_format(inquiry->out, " %s in %s", count == 1 ? "waits" : "wait",
               function_name(&inquiry->ranks[rank], collective->function));
}

static bool say_skipped_collective(Inquiry *inquiry, int rank) {
    if (kind_of(inquiry, rank) != OPERATION_COLLECTIVE)
        return false;
    bool *skipped = no_ranks(inquiry), any = false;
    for (int other = 0; other < inquiry->count; other++)
        any |= skipped[other] = has_finished(inquiry, other) && waits_for(inquiry, rank, other);
    if (!any)
        return false;
    say_who_waits_in_collective(inquiry, rank);
    buf_add_text(inquiry->out, ", which ");
    word_ranks(inquiry->out, skipped, inquiry->count);
    buf_add_text(inquiry->out, " skipped before calling MPI_Finalize");
    return true;
}

// The first rank that this one waits for and that has not finished, or -1.
static int next_in_line(Inquiry *inquiry, int rank) {
    for (int other = 0; other < inquiry->count; other++)
        if (!has_finished(inquiry, other) && waits_for(inquiry, rank, other))
            return other;
    return -1;
}

static bool say_finished_peer(Inquiry *inquiry, int rank) {
    OperationKind kind = kind_of(inquiry, rank);
    if ((kind != OPERATION_SEND && kind != OPERATION_RECEIVE) || next_in_line(inquiry, rank) >= 0)
        return false;
    int peer = inquiry->holds[rank].operation->peer;
    buf_format(inquiry->out, "rank %d ", rank);
    if (kind == OPERATION_SEND)
        buf_format(inquiry->out, "sends to rank %d, which has already finished without receiving",
                   peer);
    else if (peer == PEER_ANY)
        buf_add_text(inquiry->out, "waits for a message from any rank, but all others that could "
                                   "send one have already finished");
    else
        buf_format(inquiry->out, "waits for a message from rank %d, which has already finished",
                   peer);
    return true;
}

typedef VEC(int) Cycle;

// Follows who waits for whom until a rank comes round again. Empty if the line ends before.
static Cycle find_cycle(Inquiry *inquiry, int rank) {
    bool *seen = no_ranks(inquiry);
    for (; rank >= 0 && !seen[rank]; rank = next_in_line(inquiry, rank))
        seen[rank] = true;
    Cycle cycle = {0};
    for (; rank >= 0 && seen[rank]; rank = next_in_line(inquiry, rank)) {
        seen[rank] = false;
        *VEC_ADD(&inquiry->arena, &cycle) = rank;
    }
    return cycle;
}

static void say_uniform_cycle(Inquiry *inquiry, const Cycle *cycle, OperationKind kind) {
    const char *wanted = kind == OPERATION_SEND ? "receive" : "send";
    bool *members = no_ranks(inquiry);
    VEC_EACH (rank, cycle)
        members[*rank] = true;
    word_ranks(inquiry->out, members, inquiry->count);
    if (cycle->count == 1)
        buf_format(inquiry->out, " waits for itself to %s", wanted);
    else if (cycle->count == 2)
        buf_format(inquiry->out, " each wait for the other to %s first", wanted);
    else
        buf_format(inquiry->out, " wait in a cycle, each for another to %s first", wanted);
}

static void say_collective_in_cycle(Inquiry *inquiry, int rank) {
    int missing = next_in_line(inquiry, rank);
    const RankRecord *record = &inquiry->ranks[missing];
    const Operation *operation = inquiry->holds[missing].operation;
    say_who_waits_in_collective(inquiry, rank);
    buf_format(inquiry->out, ", which rank %d has not called: it waits in ", missing);
    word_operation(inquiry->out, record, operation);
    if (operation->kind == OPERATION_COLLECTIVE &&
        operation->communicator != inquiry->holds[rank].operation->communicator)
        buf_add_text(inquiry->out, " on another communicator");
}

static void say_mixed_cycle(Inquiry *inquiry, const Cycle *cycle) {
    buf_add_text(inquiry->out, "the ranks wait in a cycle: ");
    for (size_t i = 0; i < cycle->count && i < CYCLE_SHOWN; i++)
        buf_format(inquiry->out, "%srank %d for rank %d to %s", i ? ", " : "", cycle->items[i],
                   cycle->items[(i + 1) % cycle->count],
                   kind_of(inquiry, cycle->items[i]) == OPERATION_SEND ? "receive" : "send");
    buf_add_text(inquiry->out, cycle->count > CYCLE_SHOWN ? ", and so on" : "");
}

static bool say_cycle(Inquiry *inquiry, int start) {
    if (has_finished(inquiry, start))
        return false;
    Cycle cycle = find_cycle(inquiry, start);
    if (!cycle.count)
        return false;
    OperationKind kind = kind_of(inquiry, cycle.items[0]);
    bool uniform = true;
    VEC_EACH (rank, &cycle) {
        if (kind_of(inquiry, *rank) == OPERATION_COLLECTIVE) {
            say_collective_in_cycle(inquiry, *rank);
            return true;
        }
        uniform &= kind_of(inquiry, *rank) == kind;
    }
    if (uniform)
        say_uniform_cycle(inquiry, &cycle, kind);
    else
        say_mixed_cycle(inquiry, &cycle);
    return true;
}

static bool say_only_wildcards(Inquiry *inquiry) {
    for (int rank = 0; rank < inquiry->count; rank++)
        if (kind_of(inquiry, rank) != OPERATION_RECEIVE ||
            inquiry->holds[rank].operation->peer != PEER_ANY)
            return false;
    buf_add_text(inquiry->out, "every rank waits for a message from any rank, and none sends one");
    return true;
}

static bool say_of_any_rank(Inquiry *inquiry, bool (*say)(Inquiry *, int)) {
    for (int rank = 0; rank < inquiry->count && !matcher_is_spent(&inquiry->matcher); rank++)
        if (say(inquiry, rank))
            return true;
    return false;
}

static void say_buffering(Inquiry *inquiry, bool synchronous_sends) {
    for (int rank = 0; rank < inquiry->count; rank++) {
        if (kind_of(inquiry, rank) != OPERATION_SEND)
            continue;
        uint32_t flags = inquiry->holds[rank].operation->flags;
        if (synchronous_sends && flags & OPERATION_MADE_SYNCHRONOUS)
            buf_add_text(inquiry->out,
                         "; this test runs standard sends as synchronous ones, as MPI "
                         "may: code that only works thanks to buffering hangs");
        else if (!(flags & OPERATION_SYNCHRONOUS))
            buf_add_text(inquiry->out, "; a send may wait for its receive, and a large one does");
        else
            continue;
        return;
    }
}

void word_cause(Buf *out, const Records *records, const Hold *holds, bool synchronous_sends) {
    Inquiry inquiry = {.out = out,
                       .matcher = {.records = records},
                       .ranks = records->ranks,
                       .holds = holds,
                       .count = records->count};
    bool said = say_of_any_rank(&inquiry, say_disagreement) ||
                say_of_any_rank(&inquiry, say_other_tag) ||
                say_of_any_rank(&inquiry, say_skipped_collective) ||
                say_of_any_rank(&inquiry, say_finished_peer) || say_only_wildcards(&inquiry) ||
                say_of_any_rank(&inquiry, say_cycle);
    if (!said)
        buf_add_text(out, "all ranks are blocked, and none of their calls can match");
    say_buffering(&inquiry, synchronous_sends);
    arena_dispose(&inquiry.arena);
}
