// Shares out a team's pool.
#include "count/team.h"

typedef struct {
    uint64_t work, serial, end;
    CountStamp start;
    uint32_t place;
} Total;

static Total empty_pools(Team *team) {
    static _Atomic uint64_t epochs;
    uint64_t epoch = ++epochs;
    Total total = {.start.time = UINT64_MAX};
    Votes votes = {0};
    for (Member *each = team->members; each < team->members + team->size; each++) {
        total.work += each->pool.work;
        total.serial = larger(total.serial, each->pool.serial);
        total.end = larger(total.end, each->pool_end);
        total.start = each->pool_start.time < total.start.time ? each->pool_start : total.start;
        votes_merge(&votes, &each->pool.votes);
        each->pool = (Pool){.epoch = epoch};
        each->pool_start.time = UINT64_MAX;
        each->pool_end = 0;
    }
    total.place = votes_winner(&votes);
    return total;
}

static Log *log_at(const Team *team, unsigned index) {
    return log_of(team->members[index].seat);
}

static uint64_t room_below(const Team *team, uint64_t level) {
    uint64_t room = 0;
    for (unsigned i = 0; i < team->size; i++)
        room += level - smaller(level, log_at(team, i)->clock);
    return room;
}

// As water would: those that arrived first get the most.
static void fill(const Team *team, uint64_t lowest, uint64_t work, uint32_t place) {
    uint64_t level = lowest;
    for (uint64_t above = lowest + work; level < above;) {
        uint64_t middle = level + (above - level) / 2;
        if (room_below(team, middle) < work)
            level = middle + 1;
        else
            above = middle;
    }
    for (unsigned i = 0; i < team->size; i++) {
        Log *log = log_at(team, i);
        uint64_t share = smaller(work, level - smaller(level, log->clock));
        log_work(log, share, place);
        work -= share;
    }
}

// The first to be free gets what cannot be shared.
static void share_out(const Team *team, Total total) {
    Log *first = log_at(team, 0);
    uint64_t last = 0;
    for (unsigned i = 0; i < team->size; i++) {
        Log *log = log_at(team, i);
        log_resume(log, total.start);
        first = log->clock < first->clock ? log : first;
        last = larger(last, log->clock);
    }
    uint64_t lowest = first->clock, end = larger(total.end, lowest + total.serial);
    uint64_t own = end > last ? smaller(total.work, end - lowest) : 0;
    log_work(first, own, total.place);
    fill(team, lowest, total.work - own, total.place);
}

void team_settle(Team *team) {
    Total total = empty_pools(team);
    if (total.work && total.start.time != UINT64_MAX)
        share_out(team, total);
    for (unsigned i = 0; i < team->size; i++)
        team->release = later(team->release, log_now(log_at(team, i)));
    team->arrived = 0;
    team->is_copying = false;
    team->barriers++;
}

void member_note_piece(void) {
    if (!self.piece && member->pool_start.time == UINT64_MAX)
        member->pool_start = self_now();
}
