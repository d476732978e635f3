// Finds the send that each receive took. The receives that took a channel's messages did so in the
// order in which they were posted.
#include "probe/findings.h"
#include "probe/wording.h"

#include <inttypes.h>

typedef struct {
    Comparison *comparison;
    int rank;
    LoggedList sends;        // to this rank, by sender and then in order; a taken one has no entry
    size_t *starts;          // of each sender's that are not taken
    const LogEntry **rivals; // of each send: a receive from any rank that could have taken it
} Inbox;

static bool accepts_send(const LogEntry *receive, Logged send) {
    return send.entry && send.entry->communicator == receive->communicator &&
           (receive->tag == TAG_ANY || receive->tag == send.entry->tag);
}

static Logged *next_from(Inbox *inbox, int sender, const LogEntry *receive) {
    Logged *end = inbox->sends.items + inbox->sends.count;
    size_t *start = &inbox->starts[sender];
    while (*start < inbox->sends.count && inbox->sends.items[*start].rank == sender &&
           !inbox->sends.items[*start].entry)
        ++*start;
    for (Logged *send = inbox->sends.items + *start; send < end && send->rank == sender; send++) {
        inbox->comparison->matcher->steps++;
        if (accepts_send(receive, *send))
            return send;
    }
    return NULL;
}

static bool is_too_long(const Comparison *comparison, Logged send, Logged receive) {
    Data sent = data_of(comparison, send), wanted = data_of(comparison, receive);
    return sent.type && wanted.type && sent.bytes > wanted.bytes;
}

// A receive from any rank that did not end took a message only if there is no choice, or if one
// that is too long for it has ended the run.
static Logged *only_candidate(Inbox *inbox, Logged receive) {
    const Records *records = inbox->comparison->matcher->records;
    const RecordFailure *failure = &records->ranks[inbox->rank].header.failure;
    bool truncated = failure->kind == FAILURE_ERROR &&
                     memmem(failure->text, sizeof failure->text, "TRUNCATE", strlen("TRUNCATE"));
    Logged *found = NULL;
    int count = 0;
    for (int sender = 0; sender < records->count; sender++) {
        Logged *send = next_from(inbox, sender, receive.entry);
        if (send && truncated && is_too_long(inbox->comparison, *send, receive))
            return send;
        found = send ? send : found;
        count += send || records->ranks[sender].header.log_counts[LOG_MESSAGES] >=
                             records->ranks[sender].log_limit;
    }
    return count == 1 ? found : NULL;
}

static void compare_pair(Comparison *comparison, Logged send, Logged receive) {
    Arena *arena = comparison->arena;
    Data sent = data_of(comparison, send), wanted = data_of(comparison, receive);
    Side from = side_of(send), to = side_of(receive);
    Likeness likeness = data_compare(sent, wanted);
    if (!sent.type || !wanted.type)
        return;
    if (sent.bytes > wanted.bytes)
        finding_add(comparison, SEVERITY_ERROR, to, from,
                    "rank %d sent %s (%" PRIu64
                    " bytes), but rank %d's %s takes at most %s (%" PRIu64 " bytes)",
                    send.rank, data_words(arena, sent), sent.bytes, receive.rank,
                    logged_name(comparison, receive), data_words(arena, wanted), wanted.bytes);
    else if (sent.bytes > receive.entry->room)
        finding_add(comparison, SEVERITY_ERROR, to, from,
                    "rank %d sent %s (%" PRIu64
                    " bytes), but the buffer of rank %d's %s has room for at most %" PRIu64
                    " bytes",
                    send.rank, data_words(arena, sent), sent.bytes, receive.rank,
                    logged_name(comparison, receive), receive.entry->room);
    else if (likeness != TYPES_AGREE)
        finding_add(comparison, likeness == TYPES_DIFFER ? SEVERITY_ERROR : SEVERITY_UNTIDY, to,
                    from, "rank %d sent %s, but rank %d receives it as %s", send.rank,
                    data_words(arena, sent), receive.rank, data_type_words(arena, wanted));
}

// A sender that has heard nothing since the receiver's latest collective may have been the first.
static void note_rival(Inbox *inbox, const LogEntry *receive) {
    for (int sender = 0; sender < inbox->comparison->matcher->records->count; sender++) {
        const Logged *send = sender == receive->peer || sender == inbox->rank
                                 ? NULL
                                 : next_from(inbox, sender, receive);
        inbox->comparison->matcher->steps++;
        if (send && send->entry->number == receive->number)
            inbox->rivals[send - inbox->sends.items] = receive;
    }
}

// A program may choose its later receives by the status, or by the data.
static void check_rival(Inbox *inbox, const Logged *send, Logged receive) {
    Logged rival = {inbox->rank, inbox->rivals[send - inbox->sends.items]};
    if (rival.entry && !receive.entry->wildcard && receive.entry->role == ROLE_RECEIVE)
        finding_add(inbox->comparison,
                    rival.entry->wildcard == WILDCARD_BLIND ? SEVERITY_REMARK : SEVERITY_HINT,
                    side_of(rival), side_of(receive),
                    "rank %d's %s from any rank could as well have taken the message of rank %d "
                    "that a later %s needs; name the source, or use another tag",
                    inbox->rank, logged_name(inbox->comparison, rival), send->rank,
                    logged_name(inbox->comparison, receive));
}

static void check_ready(Comparison *comparison, Logged send, Logged receive) {
    if (send.entry->number == receive.entry->number && send.rank != receive.rank &&
        strcasestr(logged_name(comparison, send), "rsend"))
        finding_add(comparison, SEVERITY_UNTIDY, side_of(send), side_of(receive),
                    "rank %d's %s needs rank %d's receive to be posted before, and nothing makes "
                    "sure of that; use MPI_Send",
                    send.rank, logged_name(comparison, send), receive.rank);
}

static void add_meeting(Comparison *comparison, Logged send, Logged receive) {
    Meeting meeting = {0};
    *VEC_ADD(comparison->arena, &meeting.parties) = send;
    *VEC_ADD(comparison->arena, &meeting.parties) = receive;
    *VEC_ADD(comparison->arena, &comparison->meetings) = meeting;
}

// Returns false once it is not known what the later receives took.
static bool match_receive(Inbox *inbox, Logged receive) {
    const LogEntry *entry = receive.entry;
    if (entry->role == ROLE_SEND || entry->role == ROLE_CANCELLED)
        return true;
    if (entry->role != ROLE_RECEIVE && entry->role != ROLE_POSTED)
        return false;
    Logged *send =
        entry->peer >= 0 ? next_from(inbox, entry->peer, entry) : only_candidate(inbox, receive);
    if (!send)
        return entry->peer >= 0;
    compare_pair(inbox->comparison, *send, receive);
    check_rival(inbox, send, receive);
    check_ready(inbox->comparison, *send, receive);
    add_meeting(inbox->comparison, *send, receive);
    if (entry->wildcard && entry->role == ROLE_RECEIVE)
        note_rival(inbox, entry);
    send->entry = NULL;
    return true;
}

static void match_receives(Comparison *comparison, const LoggedList *sends, int rank) {
    const Records *records = comparison->matcher->records;
    SCOPED(arena_dispose) Arena arena = {0};
    Inbox inbox = {
        comparison, rank, {0}, arena_alloc(&arena, (size_t)records->count * sizeof(size_t)), NULL};
    comparison->matcher->steps += sends->count;
    VEC_EACH (send, sends) {
        if (send->entry->peer != rank)
            continue;
        if (!inbox.sends.count || inbox.sends.items[inbox.sends.count - 1].rank != send->rank)
            inbox.starts[send->rank] = inbox.sends.count;
        *VEC_ADD(&arena, &inbox.sends) = *send;
    }
    inbox.rivals = arena_alloc(&arena, (inbox.sends.count + 1) * sizeof(const LogEntry *));
    const RankRecord *record = &records->ranks[rank];
    for (uint32_t i = 0; inbox.sends.count && i < record->header.log_counts[LOG_MESSAGES]; i++)
        if (matcher_is_spent(comparison->matcher) ||
            !match_receive(&inbox, (Logged){rank, &record->logs[LOG_MESSAGES][i]}))
            return;
}

static void note_uncompleted(Comparison *comparison, int rank, const Operation *request) {
    const RankRecord *record = &comparison->matcher->records->ranks[rank];
    Side sender = {.rank = -1};
    const RecordChannel *channel =
        request->kind == OPERATION_RECEIVE
            ? find_message_for(&sender.rank, comparison->matcher, rank, request)
            : NULL;
    if (!channel && !(request->flags & OPERATION_WRITES))
        return;
    if (channel)
        sender = (Side){sender.rank, channel->function, channel->site};
    SCOPED(buf_dispose) Buf call = {0};
    describe_operation(&call, record, request);
    finding_add(comparison, SEVERITY_ERROR, (Side){rank, request->function, request->site},
                channel ? sender : (Side){.rank = -1},
                "rank %d's %s is never completed, so its data may not have arrived; %s", rank,
                buf_text(&call), advice_for_request(request));
}

static void find_uncompleted(Comparison *comparison, int rank) {
    const RankRecord *record = &comparison->matcher->records->ranks[rank];
    const uint32_t harmless = OPERATION_INACTIVE | OPERATION_FREED | OPERATION_CANCELLED |
                              OPERATION_SEEN | OPERATION_EPOCH;
    for (uint32_t i = 0; rank_is_finishing(record) && i < record->header.request_count; i++)
        if (record->requests[i].kind != OPERATION_NONE && !(record->requests[i].flags & harmless))
            note_uncompleted(comparison, rank, &record->requests[i]);
}

void compare_messages(Comparison *comparison) {
    LoggedList sends = logged_in(comparison, LOG_MESSAGES, ROLE_SEND, ROLE_SEND);
    for (int rank = 0; rank < comparison->matcher->records->count; rank++) {
        if (matcher_is_spent(comparison->matcher))
            return;
        match_receives(comparison, &sends, rank);
        find_uncompleted(comparison, rank);
    }
}
