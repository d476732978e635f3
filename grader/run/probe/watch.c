// While a program runs, a poll reads one rank's header. Only when all ranks are blocked and have
// stayed so for a poll are the records read in full, and judged once.
#include "probe/watch.h"

// A round is over when every rank has looked for messages this often.
enum { TURNS_A_ROUND = 4 };
// However fast the polls come, a round takes at least this long.
static const double SECONDS_A_ROUND = 0.02;

typedef struct {
    uint64_t version, turns;
    bool finalized;
} RankProgress;

typedef enum { WATCH_MOVING, WATCH_BLOCKED, WATCH_CAN_MATCH, WATCH_STUCK, WATCH_CERTAIN } Stage;

struct DeadlockWatch {
    ProbeSource source;
    Stage stage;
    int busy_rank;                // the one that was last seen at work, and is looked at first
    RankProgress *before, *after; // at the start of the round, and at this poll
    double round_start;
    unsigned rounds_left;
    Cause cause;
};

DeadlockWatch *deadlock_watch_new(const ProbeSource *source) {
    DeadlockWatch *watch = xalloc(sizeof *watch);
    watch->source = *source;
    watch->source.ranks = source->ranks > 0 ? source->ranks : 0;
    watch->before = xalloc(((size_t)watch->source.ranks + 1) * sizeof(RankProgress));
    watch->after = xalloc(((size_t)watch->source.ranks + 1) * sizeof(RankProgress));
    return watch;
}

void deadlock_watch_dispose(DeadlockWatch **watch) {
    if (!*watch)
        return;
    free((*watch)->before);
    free((*watch)->after);
    buf_dispose(&(*watch)->cause.text);
    free(*watch);
    *watch = NULL;
}

const Cause *deadlock_watch_cause(const DeadlockWatch *watch) {
    return watch && watch->stage == WATCH_CERTAIN ? &watch->cause : NULL;
}

bool deadlock_watch_suspects(const DeadlockWatch *watch) {
    return watch->stage == WATCH_BLOCKED || watch->stage == WATCH_STUCK;
}

bool probe_has_failed(const ProbeSource *source, int rank) {
    RecordHeader header;
    return header_read(&header, source, rank) && header.failure.kind;
}

bool probe_is_waiting(const ProbeSource *source, int rank) {
    RecordHeader header;
    const RecordCall *call = header_read(&header, source, rank) ? current_call(&header) : NULL;
    return call && call->waiting;
}

static bool is_blocked(const RecordHeader *header) {
    if (header->version % 2 || header->failure.kind || header->gaps & (GAP_MESSAGES | GAP_THREADS))
        return false;
    int calls = 0;
    for (int i = 0; i < RECORD_THREADS; i++)
        calls += header->calls[i].used != 0;
    return header->phase == PHASE_FINALIZED || (calls == 1 && current_call(header)->waiting);
}

// False as soon as a rank is not blocked, or has moved since all were.
static bool read_progress(DeadlockWatch *watch) {
    for (int i = 0; i < watch->source.ranks; i++) {
        int rank = (watch->busy_rank + i) % watch->source.ranks;
        RecordHeader header;
        if (!header_read(&header, &watch->source, rank) || !is_blocked(&header) ||
            (watch->stage != WATCH_MOVING && header.version != watch->before[rank].version)) {
            watch->busy_rank = rank;
            return false;
        }
        watch->after[rank] =
            (RankProgress){header.version, header.turns, header.phase == PHASE_FINALIZED};
    }
    return true;
}

static void start_round(DeadlockWatch *watch, double now) {
    memcpy(watch->before, watch->after, (size_t)watch->source.ranks * sizeof(RankProgress));
    watch->round_start = now;
}

static bool round_is_over(const DeadlockWatch *watch, double now) {
    for (int rank = 0; rank < watch->source.ranks; rank++)
        if (!watch->after[rank].finalized &&
            watch->after[rank].turns - watch->before[rank].turns < TURNS_A_ROUND)
            return false;
    return now - watch->round_start >= SECONDS_A_ROUND;
}

// The records are those of one moment if the versions are still the same at the next poll. If not,
// that poll throws this judgement away.
static Stage judge_records(DeadlockWatch *watch) {
    SCOPED(arena_dispose) Arena arena = {0};
    Records records = records_read(&arena, &watch->source);
    Blocker *blockers = arena_alloc(&arena, ((size_t)records.count + 1) * sizeof *blockers);
    if (!find_blockers(blockers, &records, false))
        return WATCH_CAN_MATCH;
    watch->rounds_left = 0;
    for (int rank = 0; rank < records.count; rank++)
        if (blockers[rank].rounds > watch->rounds_left)
            watch->rounds_left = blockers[rank].rounds;
    buf_dispose(&watch->cause.text);
    describe_cause(&watch->cause, &records, blockers, watch->source.synchronous_sends);
    return WATCH_STUCK;
}

bool deadlock_watch_poll(DeadlockWatch *watch, double now) {
    if (watch->stage == WATCH_CERTAIN)
        return true;
    if (!read_progress(watch)) {
        watch->stage = WATCH_MOVING;
    } else if (watch->stage == WATCH_MOVING) {
        start_round(watch, now);
        watch->stage = WATCH_BLOCKED;
    } else if (watch->stage == WATCH_BLOCKED) {
        watch->stage = judge_records(watch);
    } else if (watch->stage == WATCH_STUCK && round_is_over(watch, now)) {
        start_round(watch, now);
        watch->stage = --watch->rounds_left ? WATCH_STUCK : WATCH_CERTAIN;
    }
    return watch->stage == WATCH_CERTAIN;
}
