// Plays the logged calls again as a library might that lets each of them wait for its partners:
// first the collectives, and then the standard sends too.
#include "probe/findings.h"

typedef struct {
    Logged call;
    Meeting *meeting;
} Wait;

typedef struct {
    VEC(Wait) waits; // in the order of the calls that make them
    size_t done;
    bool is_seen;
} Player;

typedef struct {
    Comparison *comparison;
    Player *players;
    int count;
    Role patient; // the kind of call that ended alone in the run, and now waits
} Replay;

static bool is_named(const Replay *replay, Logged call, const char *part) {
    return strcasestr(logged_name(replay->comparison, call), part) != NULL;
}

static bool waits(const Replay *replay, Logged call) {
    if (call.entry->role != ROLE_SEND || is_named(replay, call, "ssend"))
        return call.entry->end;
    return call.entry->end && replay->patient == ROLE_SEND && !is_named(replay, call, "bsend");
}

static int compare_waits(const void *left, const void *right) {
    const LogEntry *a = ((const Wait *)left)->call.entry, *b = ((const Wait *)right)->call.entry;
    return a->end != b->end ? (a->end > b->end) - (a->end < b->end) : (a > b) - (a < b);
}

static void deal_waits(Replay *replay, Arena *arena) {
    VEC_EACH (meeting, &replay->comparison->meetings) {
        meeting->arrived = 0;
        VEC_EACH (party, &meeting->parties)
            if (waits(replay, *party))
                *VEC_ADD(arena, &replay->players[party->rank].waits) = (Wait){*party, meeting};
    }
    for (Player *player = replay->players; player < replay->players + replay->count; player++)
        if (player->waits.count)
            qsort(player->waits.items, player->waits.count, sizeof(Wait), compare_waits);
}

// NULL once the rank is through.
static const Wait *wait_of(const Replay *replay, int rank) {
    const Player *player = &replay->players[rank];
    return player->done < player->waits.count ? &player->waits.items[player->done] : NULL;
}

// The first party whose rank has not got as far as its call, or NULL.
static const Logged *missing_from(const Replay *replay, Meeting *meeting) {
    for (; meeting->arrived < meeting->parties.count; meeting->arrived++) {
        const Logged *party = &meeting->parties.items[meeting->arrived];
        const Wait *wait = wait_of(replay, party->rank);
        if (wait && wait->call.entry->end < party->entry->start)
            return party;
    }
    return NULL;
}

// Returns a rank that is stuck, or -1.
static int play(Replay *replay) {
    int stuck = -1;
    for (bool moves = true; moves;) {
        moves = false;
        stuck = -1;
        replay->comparison->matcher->steps += 4 * (uint64_t)replay->count;
        if (matcher_is_spent(replay->comparison->matcher))
            return -1;
        for (int rank = replay->count; rank-- > 0;) {
            const Wait *wait;
            for (; (wait = wait_of(replay, rank)) && !missing_from(replay, wait->meeting);
                 moves = true)
                replay->players[rank].done++;
            stuck = wait ? rank : stuck;
        }
    }
    return stuck;
}

static int awaited_by(const Replay *replay, int rank) {
    return missing_from(replay, wait_of(replay, rank)->meeting)->rank;
}

static void warn(const Replay *replay, int rank) {
    Comparison *comparison = replay->comparison;
    Logged call = wait_of(replay, rank)->call,
           other = wait_of(replay, awaited_by(replay, rank))->call;
    if (replay->patient == ROLE_CALL)
        finding_add(comparison, SEVERITY_REMARK, side_of(call), side_of(other),
                    "this could hang: rank %d's %s may wait for rank %d, which first waits in %s; "
                    "put the calls in the same order on all ranks",
                    rank, logged_name(comparison, call), other.rank,
                    logged_name(comparison, other));
    else if (other.rank == rank)
        finding_add(
            comparison, SEVERITY_REMARK, side_of(call), (Side){.rank = -1},
            "this could hang with a larger message: rank %d's %s to itself may wait for the "
            "receive that follows it; copy the data, or use MPI_Sendrecv",
            rank, logged_name(comparison, call));
    else
        finding_add(comparison, SEVERITY_REMARK, side_of(call), side_of(other),
                    "this could hang with a larger message: rank %d's %s may wait for the receive "
                    "of rank %d, which first waits in %s; receive first on one side, or use "
                    "MPI_Sendrecv",
                    rank, logged_name(comparison, call), other.rank,
                    logged_name(comparison, other));
}

// Returns whether the ranks get stuck.
static bool replay_with(Comparison *comparison, Role patient) {
    SCOPED(arena_dispose) Arena arena = {0};
    int count = comparison->matcher->records->count;
    Replay replay = {comparison, arena_alloc(&arena, ((size_t)count + 1) * sizeof(Player)), count,
                     patient};
    deal_waits(&replay, &arena);
    int rank = play(&replay);
    if (rank < 0)
        return false;
    for (; !replay.players[rank].is_seen; rank = awaited_by(&replay, rank))
        replay.players[rank].is_seen = true;
    for (int i = 0; i < count; i++, rank = awaited_by(&replay, rank)) {
        Logged call = wait_of(&replay, rank)->call;
        if (call.entry->role == patient && !is_named(&replay, call, "ssend")) {
            warn(&replay, rank);
            break;
        }
    }
    return true;
}

// A run that did hang, or whose collectives differ, has its own message.
void replay_meetings(Comparison *comparison) {
    const Records *records = comparison->matcher->records;
    for (int rank = 0; rank < records->count; rank++)
        if (records->ranks[rank].header.phase != PHASE_FINALIZED)
            return;
    VEC_EACH (finding, &comparison->findings)
        if (finding->communicator != COMMUNICATOR_UNKNOWN)
            return;
    if (!replay_with(comparison, ROLE_CALL))
        replay_with(comparison, ROLE_SEND);
}
