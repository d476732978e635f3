// The Nth collective on a communicator must be the same on all of its ranks.
#include "probe/findings.h"
#include "probe/wording.h"

static void mark(LogFinding *finding, const LogEntry *entry) {
    if (!finding || finding->severity != SEVERITY_ERROR)
        return;
    finding->communicator = entry->communicator;
    finding->number = entry->number;
}

static bool calls_agree(Comparison *comparison, Logged one, Logged other) {
    const LogEntry *a = one.entry, *b = other.entry;
    if (a->function == b->function && a->count && b->count && a->count != b->count)
        mark(finding_add(comparison, SEVERITY_ERROR, side_of(one), side_of(other),
                         "ranks %d and %d give %s different dimensions; all must give the same",
                         one.rank, other.rank, logged_name(comparison, one)),
             a);
    if (a->function == b->function && a->tag == b->tag)
        return true;
    SCOPED(buf_dispose) Buf text = {0};
    describe_disagreement(
        &text, comparison->matcher->records,
        &(Disagreement){{one.rank, other.rank},
                        {{a->function, a->tag, a->site}, {b->function, b->tag, b->site}}});
    mark(finding_add(comparison, SEVERITY_ERROR, side_of(one), side_of(other), "%s",
                     buf_text(&text)),
         a);
    return false;
}

static const char *reduction_name(int32_t reduction) {
#define REDUCTION_NAME(name) "MPI_" #name,
    static const char *const NAMES[] = {REDUCTIONS(REDUCTION_NAME)};
    return reduction >= 0 && reduction < REDUCTION_OTHER ? NAMES[reduction] : "another operation";
}

static void compare_reductions(Comparison *comparison, Logged one, Logged other) {
    Arena *arena = comparison->arena;
    Data a = data_of(comparison, one), b = data_of(comparison, other);
    bool same_operation = one.entry->tag == other.entry->tag;
    if (!a.type || !b.type ||
        (same_operation && a.bytes == b.bytes && data_compare(a, b) == TYPES_AGREE))
        return;
    mark(finding_add(comparison, SEVERITY_ERROR, side_of(one), side_of(other),
                     "rank %d calls %s with %s, but rank %d with %s", one.rank,
                     logged_name(comparison, one),
                     same_operation ? data_words(arena, a) : reduction_name(one.entry->tag),
                     other.rank,
                     same_operation ? data_words(arena, b) : reduction_name(other.entry->tag)),
         one.entry);
}

static const char *describe_shares(Comparison *comparison, Logged send, Logged receive) {
    Arena *arena = comparison->arena;
    Data given = data_of(comparison, send), wanted = data_of(comparison, receive);
    const char *name = logged_name(comparison, send), *sent = data_words(arena, given),
               *expected = data_words(arena, wanted);
    if (strcasestr(name, "bcast"))
        return arena_format(arena, "rank %d broadcasts %s, but rank %d expects %s", send.rank, sent,
                            receive.rank, expected);
    bool to_each = send.entry->peer == PEER_ANY && receive.entry->peer != PEER_ANY;
    bool from_each = receive.entry->peer == PEER_ANY;
    bool is_total =
        (from_each && wanted.bytes > given.bytes) || (to_each && given.bytes > wanted.bytes);
    const char *hint = is_total && name[strlen(name) - 1] != 'v' ? "; the count is per rank" : "";
    if (from_each)
        return arena_format(arena, "rank %d's %s expects %s from each rank, but rank %d sends %s%s",
                            receive.rank, name, expected, send.rank, sent, hint);
    return arena_format(arena, "rank %d's %s sends %s to rank %d, which expects %s%s", send.rank,
                        name, sent, receive.rank, expected, hint);
}

// Returns whether they are in error.
static bool compare_shares(Comparison *comparison, Logged send, Logged receive) {
    Data given = data_of(comparison, send), wanted = data_of(comparison, receive);
    Likeness likeness = data_compare(given, wanted);
    if (!given.type || !wanted.type || (given.bytes == wanted.bytes && likeness == TYPES_AGREE))
        return false;
    bool is_error = given.bytes != wanted.bytes || likeness == TYPES_DIFFER;
    mark(finding_add(comparison, is_error ? SEVERITY_ERROR : SEVERITY_UNTIDY, side_of(send),
                     side_of(receive), "%s", describe_shares(comparison, send, receive)),
         send.entry);
    return is_error;
}

static bool is_for(Logged share, int rank) {
    return share.entry->peer == PEER_ANY || share.entry->peer == rank;
}

// A rank's share for itself comes last, since one for another rank says more.
static void compare_movement(Comparison *comparison, const Logged *group, size_t count) {
    for (int own = 0; own < 2; own++) {
        for (const Logged *send = group; send < group + count; send++) {
            if (send->entry->role != ROLE_SEND || matcher_is_spent(comparison->matcher))
                continue;
            comparison->matcher->steps += 8 * count;
            for (const Logged *receive = group; receive < group + count; receive++)
                if (receive->entry->role == ROLE_RECEIVE && (send->rank == receive->rank) == own &&
                    is_for(*send, receive->rank) && is_for(*receive, send->rank) &&
                    compare_shares(comparison, *send, *receive))
                    return;
        }
    }
}

static void add_meeting(Comparison *comparison, const Logged *group, size_t count) {
    Meeting *meeting = VEC_ADD(comparison->arena, &comparison->meetings);
    *meeting = (Meeting){0};
    for (const Logged *next = group; next < group + count; next++)
        if (next->entry->role == ROLE_CALL)
            *VEC_ADD(comparison->arena, &meeting->parties) = *next;
}

// Returns whether the ranks are still in step.
static bool compare_group(Comparison *comparison, const Logged *group, size_t count) {
    const Logged *call = NULL, *reduction = NULL;
    for (const Logged *next = group; next < group + count; next++) {
        call = !call && next->entry->role == ROLE_CALL ? next : call;
        if (next->entry->role == ROLE_CALL && !calls_agree(comparison, *call, *next))
            return false;
    }
    for (const Logged *next = group; next < group + count; next++) {
        reduction = !reduction && next->entry->role == ROLE_REDUCE ? next : reduction;
        if (next->entry->role == ROLE_REDUCE)
            compare_reductions(comparison, *reduction, *next);
    }
    compare_movement(comparison, group, count);
    add_meeting(comparison, group, count);
    return true;
}

static bool has_finding_on(const Comparison *comparison, uint64_t communicator) {
    VEC_EACH (finding, &comparison->findings)
        if (finding->communicator == communicator)
            return true;
    return false;
}

// The first collective that `other` lacks, or the oldest that `rank` still remembers.
static void note_skipped(Comparison *comparison, int rank, const RecordCommunicator *ours,
                         int other) {
    const RankRecord *ranks = comparison->matcher->records->ranks;
    comparison->matcher->steps += ranks[other].header.communicator_count;
    const RecordCommunicator *theirs = find_communicator(&ranks[other], ours->id);
    if (ranks[other].header.phase != PHASE_FINALIZED || !is_member(ours, other) || !theirs ||
        theirs->collectives >= ours->collectives || has_finding_on(comparison, ours->id))
        return;
    const LogEntry unnumbered = {.communicator = ours->id};
    bool remembered = ours->collectives - theirs->collectives <= RECORD_HISTORY;
    RecordCollective call =
        ours->history[(remembered ? theirs->collectives + 1 : ours->collectives) % RECORD_HISTORY];
    mark(finding_add(comparison, SEVERITY_ERROR, (Side){rank, call.function, call.site},
                     (Side){.rank = -1},
                     "rank %d called %s, which rank %d never called; every rank of the "
                     "communicator must",
                     rank, function_name(&ranks[rank], call.function), other),
         &unnumbered);
}

static void find_skipped(Comparison *comparison) {
    const Records *records = comparison->matcher->records;
    for (int rank = 0; rank < records->count; rank++) {
        const RankRecord *record = &records->ranks[rank];
        for (uint32_t i = 0; i < record->header.communicator_count; i++)
            for (int other = 0; other < records->count && !matcher_is_spent(comparison->matcher) &&
                                record->communicators[i].id != COMMUNICATOR_UNKNOWN;
                 other++)
                note_skipped(comparison, rank, &record->communicators[i], other);
    }
}

void compare_collectives(Comparison *comparison) {
    LoggedList list = logged_in(comparison, LOG_COLLECTIVES, ROLE_SEND, ROLE_REDUCE);
    logged_sort(&list);
    uint64_t out_of_step = COMMUNICATOR_UNKNOWN;
    for (size_t start = 0, count; start < list.count; start += count) {
        count = logged_group(&list, start);
        uint64_t communicator = list.items[start].entry->communicator;
        if (communicator != out_of_step && !compare_group(comparison, &list.items[start], count))
            out_of_step = communicator;
    }
    // A rank with several threads no longer counts its fences.
    if (records_are_whole(comparison->matcher->records, GAP_ORDER))
        find_skipped(comparison);
}
