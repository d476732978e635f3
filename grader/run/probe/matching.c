#include "probe/findings.h"

enum {
    STEPS_MAX = 100 * 1000 * 1000,
    // Enough to show that each call is past the checking of its arguments.
    ROUNDS_CERTAIN = 2,
    // Enough for a buffered message to pass through a tree of ranks and be acknowledged.
    ROUNDS_BUFFERED = 12,
    // No transport buffers more than this, and each moves at least this in a round.
    BUFFERED_BYTES = 64 * 1024,
    // Small sends queue up behind one another, and at least this many leave in a round.
    SENDS_A_ROUND = 16,
    IDLE_POLLS = 24,
};

bool matcher_is_spent(const CallMatcher *matcher) {
    return matcher->steps > STEPS_MAX;
}

bool rank_is_finishing(const RankRecord *record) {
    const RecordCall *call = current_call(&record->header);
    return record->header.phase == PHASE_FINALIZED || (call && call->waiting == WAITS_FOR_FINALIZE);
}

const RecordCommunicator *find_communicator(const RankRecord *record, uint64_t id) {
    for (uint32_t i = 0; i < record->header.communicator_count; i++)
        if (record->communicators[i].id == id)
            return &record->communicators[i];
    return NULL;
}

bool is_member(const RecordCommunicator *communicator, int rank) {
    return communicator && rank < RECORD_RANKS && communicator->members[rank / 8] >> rank % 8 & 1;
}

// One direction of a channel.
typedef struct {
    uint64_t communicator;
    int sender, receiver, tag;
} Route;

static bool accepts(const Operation *receive, Route route) {
    return receive->communicator == route.communicator &&
           (receive->peer == PEER_ANY || receive->peer == route.sender) &&
           (receive->tag == TAG_ANY || receive->tag == route.tag);
}

static uint64_t count_received(CallMatcher *matcher, Route route) {
    const RankRecord *receiver = &matcher->records->ranks[route.receiver];
    matcher->steps += receiver->header.channel_count;
    for (uint32_t i = 0; i < receiver->header.channel_count; i++) {
        const RecordChannel *channel = &receiver->channels[i];
        if (channel->communicator == route.communicator && channel->peer == route.sender &&
            channel->tag == route.tag)
            return channel->received;
    }
    return 0;
}

// With a `later` receive: whether this one is sure to be served first. Else whether it may be.
static bool claims(const Operation *receive, Route route, const Operation *later) {
    if (receive->kind != OPERATION_RECEIVE || receive->flags & OPERATION_INACTIVE ||
        !accepts(receive, route))
        return false;
    return !later || (receive->number < later->number && receive->peer != PEER_ANY &&
                      receive->tag != TAG_ANY && !(receive->flags & OPERATION_CANCELLED));
}

// The receives on a route that have ended or are posted. They take its messages in order.
static uint64_t count_claims(CallMatcher *matcher, Route route, const Operation *later) {
    const RankRecord *receiver = &matcher->records->ranks[route.receiver];
    const RecordCall *call = current_call(&receiver->header);
    uint64_t count = count_received(matcher, route);
    matcher->steps += receiver->header.request_count + 1;
    for (uint32_t i = 0; i < receiver->header.request_count; i++)
        count += claims(&receiver->requests[i], route, later);
    for (uint32_t i = 0; call && call->waiting == WAITS_FOR_OPERATIONS && i < call->operation_count;
         i++)
        count += claims(&call->operations[i], route, later);
    return count;
}

uint64_t count_unclaimed(CallMatcher *matcher, int sender, const RecordChannel *channel) {
    if (!channel->sent || matcher_is_spent(matcher))
        return 0;
    Route route = {channel->communicator, sender, channel->peer, channel->tag};
    uint64_t claimed = count_claims(matcher, route, NULL);
    return channel->sent > claimed ? channel->sent - claimed : 0;
}

static const RecordChannel *message_for(CallMatcher *matcher, int sender, int receiver,
                                        const Operation *receive) {
    const RankRecord *record = &matcher->records->ranks[sender];
    matcher->steps += record->header.channel_count;
    for (uint32_t i = 0; i < record->header.channel_count; i++) {
        const RecordChannel *channel = &record->channels[i];
        Route route = {channel->communicator, sender, channel->peer, channel->tag};
        if (channel->peer != receiver || !accepts(receive, route))
            continue;
        if (matcher_is_spent(matcher) || channel->sent > count_claims(matcher, route, receive))
            return channel;
    }
    return NULL;
}

static bool is_served_before(const Operation *earlier, const Operation *receive) {
    return earlier->kind == OPERATION_RECEIVE && earlier->number < receive->number &&
           !(earlier->flags & (OPERATION_INACTIVE | OPERATION_CANCELLED)) &&
           earlier->communicator == receive->communicator && earlier->peer == receive->peer &&
           earlier->tag == receive->tag;
}

// Each earlier receive with the same wildcards takes one of the messages, whichever that is.
static bool wildcard_can_match(CallMatcher *matcher, int rank, const Operation *receive) {
    const RankRecord *ranks = matcher->records->ranks;
    uint64_t ahead = 0, messages = 0;
    bool any_is_free = false;
    matcher->steps += ranks[rank].header.request_count;
    for (uint32_t i = 0; i < ranks[rank].header.request_count; i++)
        ahead += is_served_before(&ranks[rank].requests[i], receive);
    for (int sender = 0; sender < matcher->records->count; sender++) {
        matcher->steps += ranks[sender].header.channel_count;
        for (uint32_t i = 0; i < ranks[sender].header.channel_count; i++) {
            const RecordChannel *channel = &ranks[sender].channels[i];
            Route route = {channel->communicator, sender, channel->peer, channel->tag};
            if (channel->peer != rank || !accepts(receive, route))
                continue;
            if (matcher_is_spent(matcher))
                return true;
            uint64_t received = count_received(matcher, route);
            messages += channel->sent > received ? channel->sent - received : 0;
            any_is_free |= channel->sent > count_claims(matcher, route, receive);
        }
    }
    return any_is_free && messages > ahead;
}

static bool receive_can_match(CallMatcher *matcher, int rank, const Operation *receive) {
    if (receive->peer == PEER_ANY || receive->tag == TAG_ANY)
        return wildcard_can_match(matcher, rank, receive);
    return message_for(matcher, receive->peer, rank, receive) != NULL;
}

// A receive that was given up may have taken the message instead.
const RecordChannel *find_message_for(int *sender, CallMatcher *matcher, int rank,
                                      const Operation *receive) {
    const RankRecord *record = &matcher->records->ranks[rank];
    matcher->steps += record->header.request_count;
    for (uint32_t i = 0; i < record->header.request_count; i++)
        if (record->requests[i].kind == OPERATION_RECEIVE &&
            record->requests[i].flags & (OPERATION_FREED | OPERATION_CANCELLED | OPERATION_SEEN))
            return NULL;
    for (*sender = 0; *sender < matcher->records->count; ++*sender) {
        const RecordChannel *channel = message_for(matcher, *sender, rank, receive);
        if (channel)
            return matcher_is_spent(matcher) ? NULL : channel;
    }
    return NULL;
}

static bool send_can_match(CallMatcher *matcher, int rank, const Operation *send) {
    Route route = {send->communicator, rank, send->peer, send->tag};
    return count_claims(matcher, route, NULL) >= send->number;
}

// The communicator as `other` knows it, if it is a member by what `rank` knows.
static const RecordCommunicator *view_of(CallMatcher *matcher, int other, int rank, uint64_t id) {
    const RankRecord *ranks = matcher->records->ranks;
    matcher->steps +=
        ranks[rank].header.communicator_count + ranks[other].header.communicator_count;
    bool member = is_member(find_communicator(&ranks[rank], id), other);
    return member ? find_communicator(&ranks[other], id) : NULL;
}

bool is_missing_from(CallMatcher *matcher, int other, int rank, const Operation *collective) {
    const RecordCommunicator *theirs = view_of(matcher, other, rank, collective->communicator);
    return theirs && theirs->collectives < collective->number;
}

static bool remembers(const RecordCommunicator *communicator, uint64_t number) {
    return communicator && number >= 1 && number <= communicator->collectives &&
           communicator->collectives - number < RECORD_HISTORY;
}

static bool disagree_at(Disagreement *out, CallMatcher *matcher, int rank, uint64_t id,
                        uint64_t number) {
    const RecordCommunicator *ours = view_of(matcher, rank, rank, id);
    for (int other = 0; remembers(ours, number) && other < matcher->records->count; other++) {
        const RecordCommunicator *theirs = view_of(matcher, other, rank, id);
        if (!remembers(theirs, number))
            continue;
        size_t place = number % RECORD_HISTORY;
        *out = (Disagreement){{rank, other}, {ours->history[place], theirs->history[place]}};
        if (out->calls[0].function != out->calls[1].function ||
            out->calls[0].root != out->calls[1].root)
            return true;
    }
    return false;
}

bool find_disagreement(Disagreement *out, CallMatcher *matcher, int rank,
                       const Operation *collective) {
    for (uint64_t back = RECORD_HISTORY; back-- > 0 && !matcher_is_spent(matcher);)
        if (disagree_at(out, matcher, rank, collective->communicator, collective->number - back))
            return true;
    return false;
}

struct Mismatches {
    Arena *arena;
    bool are_known;
    LogFindings findings;
};

// The library may carry a mismatch over into the next collectives.
static bool follows_mismatch(CallMatcher *matcher, const Operation *collective) {
    struct Mismatches *mismatches = matcher->mismatches;
    if (!mismatches->are_known)
        mismatches->findings =
            findings_of_collectives(mismatches->arena, &(CallMatcher){.records = matcher->records});
    mismatches->are_known = true;
    return find_mismatch_before(&mismatches->findings, collective) != NULL;
}

static bool collective_can_match(CallMatcher *matcher, int rank, const Operation *collective) {
    for (int other = 0; other < matcher->records->count; other++)
        if (is_missing_from(matcher, other, rank, collective))
            return false;
    Disagreement disagreement;
    return !find_disagreement(&disagreement, matcher, rank, collective) &&
           !follows_mismatch(matcher, collective);
}

static bool excludes(const Operation *held, const Operation *lock) {
    return held->kind == OPERATION_LOCK && held->communicator == lock->communicator &&
           (held->tag || lock->tag) &&
           (held->peer == lock->peer || held->peer == PEER_ANY || lock->peer == PEER_ANY);
}

int find_lock_holder(CallMatcher *matcher, int rank, const Operation *lock) {
    for (int other = 0; other < matcher->records->count; other++) {
        const RankRecord *record = &matcher->records->ranks[other];
        matcher->steps += record->header.request_count + 1;
        for (uint32_t i = 0; other != rank && i < record->header.request_count; i++)
            if (excludes(&record->requests[i], lock))
                return other;
    }
    return -1;
}

// The rounds of evidence that it takes to call this operation stuck; 0 if it can match.
static unsigned rounds_if_stuck(CallMatcher *matcher, int rank, const Operation *operation) {
    if (operation->kind == OPERATION_NONE || operation->communicator == COMMUNICATOR_UNKNOWN ||
        operation->flags & (OPERATION_MAY_END_ALONE | OPERATION_CANCELLED) ||
        matcher_is_spent(matcher))
        return 0;
    if (operation->kind == OPERATION_COLLECTIVE)
        return collective_can_match(matcher, rank, operation) ? 0 : ROUNDS_BUFFERED;
    if (operation->peer == PEER_NONE)
        return 0;
    if (operation->kind == OPERATION_LOCK)
        return find_lock_holder(matcher, rank, operation) < 0 ? 0 : ROUNDS_BUFFERED;
    if (operation->kind != OPERATION_SEND)
        return receive_can_match(matcher, rank, operation) ? 0 : ROUNDS_CERTAIN;
    if (send_can_match(matcher, rank, operation))
        return 0;
    if (operation->flags & OPERATION_SYNCHRONOUS)
        return ROUNDS_CERTAIN;
    return ROUNDS_BUFFERED + matcher->records->ranks[rank].header.request_count / SENDS_A_ROUND;
}

// The call needs all its operations, so one that is stuck blocks it. An exchange has its receive
// last.
static Blocker blocker_among_operations(CallMatcher *matcher, int rank, const RecordCall *call) {
    for (uint32_t i = call->operation_count; i-- > 0;) {
        const Operation *operation = &call->operations[i];
        Blocker blocker = {.operation = operation,
                           .rounds = rounds_if_stuck(matcher, rank, operation)};
        if (!blocker.rounds)
            continue;
        // The send of an exchange may have been buffered while its receive is still at work.
        if (i + 1 < call->operation_count && operation->bytes <= BUFFERED_BYTES)
            blocker.rounds +=
                (unsigned)(call->operations[i + 1].bytes / BUFFERED_BYTES & INT32_MAX);
        return blocker;
    }
    return (Blocker){0};
}

// If the call needs any one of the awaited requests, all must be stuck.
static Blocker blocker_among_requests(CallMatcher *matcher, int rank, bool needs_all) {
    const RankRecord *record = &matcher->records->ranks[rank];
    Blocker blocker = {0};
    for (uint32_t i = 0; i < record->header.request_count; i++) {
        const Operation *request = &record->requests[i];
        if (request->kind == OPERATION_NONE || request->awaited != record->header.wait_number)
            continue;
        unsigned rounds = rounds_if_stuck(matcher, rank, request);
        if (!rounds && !needs_all)
            return (Blocker){0};
        if (rounds && needs_all)
            rounds = ROUNDS_BUFFERED;
        if (rounds > blocker.rounds)
            blocker = (Blocker){.operation = request, .rounds = rounds};
    }
    return blocker;
}

static Blocker blocker_among_polls(CallMatcher *matcher, int rank) {
    const RecordHeader *header = &matcher->records->ranks[rank].header;
    if (!header->polled_count || header->polled_count > RECORD_POLLED)
        return (Blocker){0};
    for (uint32_t i = 0; i < header->polled_count; i++)
        if (!rounds_if_stuck(matcher, rank, &header->polled[i]))
            return (Blocker){0};
    return (Blocker){header->polled, ROUNDS_CERTAIN, true, header->idle_polls < IDLE_POLLS};
}

static Blocker blocker_of(CallMatcher *matcher, int rank) {
    const RankRecord *record = &matcher->records->ranks[rank];
    const RecordCall *call = current_call(&record->header);
    if (rank_is_finishing(record))
        return (Blocker){.rounds = ROUNDS_CERTAIN};
    if (!call || call->waiting == WAITS_FOR_NOTHING)
        return matcher->time_is_up ? blocker_among_polls(matcher, rank) : (Blocker){0};
    if (call->waiting == WAITS_FOR_OPERATIONS)
        return blocker_among_operations(matcher, rank, call);
    return blocker_among_requests(matcher, rank, call->waiting == WAITS_FOR_ALL_REQUESTS);
}

bool find_blockers(Blocker *out, const Records *records, bool time_is_up) {
    SCOPED(arena_dispose) Arena arena = {0};
    struct Mismatches mismatches = {.arena = &arena};
    CallMatcher matcher = {.records = records, .mismatches = &mismatches, .time_is_up = time_is_up};
    bool all_finishing = true, some_poll = false;
    for (int rank = 0; rank < records->count; rank++) {
        const RankRecord *record = &records->ranks[rank];
        if (record->state != RECORD_SOUND || record->header.gaps & (GAP_MESSAGES | GAP_THREADS))
            return false;
        out[rank] = blocker_of(&matcher, rank);
        if (!out[rank].rounds)
            return false;
        all_finishing &= !out[rank].operation;
        some_poll |= out[rank].polls;
    }
    return !all_finishing && some_poll == time_is_up;
}
