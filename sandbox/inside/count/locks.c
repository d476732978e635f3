#include "count/locks.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

enum {
    USES = 4096,
    NESTING_MAX = 16,
    PLACES_MAX = 64,
    // What it costs to fetch a lock from another core, in units of work.
    HANDOVER_COST = 150,
    FEW_SECTIONS = 10000,
    LEAST_NOTABLE_WAIT = 10000,
    LEAST_NOTABLE_SHARE = 250,
};

// Only its holder changes this. A lock that is pushed out by another loses little.
typedef struct {
    const void *lock;
    CountStamp used_until;
    uint64_t epoch, pooled_work;
    uint64_t sections, work;
    const Seat *holder;
    bool is_shared;
} Use;

typedef struct {
    const void *lock;
    uint64_t start, key;
    uint32_t place;
} Section;

// The student's lines that take locks which several threads want.
typedef struct {
    _Atomic uint32_t place;
    _Atomic uint64_t work, sections; // of the one lock that has the most
} Cost;

static Use uses[USES];
static Cost costs[PLACES_MAX];
static __thread Section sections[NESTING_MAX];

static Use *use_of(const void *lock) {
    Use *use = &uses[(uintptr_t)lock * 0x9e3779b97f4a7c15u >> 40 & (USES - 1)];
    if (use->lock != lock)
        *use = (Use){.lock = lock};
    return use;
}

// What nobody that is followed gives back is tried again once nothing else goes on.
static int wait_and_try(void *lock, TryLock *try, Deadline deadline) {
    Waiter waiter;
    waiter_join(&waiter, lock);
    int result = try(lock);
    if (result == EBUSY) {
        waiter_block(&waiter, deadline.time ? KEY_AWAY : KEY_BLOCKED);
        while (!waiter_nap(&waiter) && !deadline_has_passed(deadline) && !self.piece &&
               board_is_followed() && turn_rank_is_running())
            continue;
    }
    waiter_leave(&waiter);
    return result;
}

int lock_acquire(void *lock, TryLock *try, Deadline deadline) {
    for (;;) {
        if (deadline.ends_if_cancelled)
            pthread_testcancel();
        uint64_t phase_start = self.phase_start;
        turn_take();
        int result = try(lock);
        if (result == EBUSY && deadline_has_passed(deadline))
            return ETIMEDOUT;
        if (result == EBUSY)
            result = wait_and_try(lock, try, deadline);
        self.phase_start = phase_start;
        if (result != EBUSY)
            return result;
    }
}

static bool is_held(const void *lock) {
    for (int i = 0; i < self.locks_held; i++)
        if (sections[i].lock == lock)
            return true;
    return false;
}

void lock_begin_section(const void *lock, uint32_t place) {
    if (self.locks_held == NESTING_MAX)
        return;
    Use *use = use_of(lock);
    use->is_shared = use->is_shared || self.piece || (use->holder && use->holder != self.seat);
    use->holder = self.seat;
    if (!self.piece && use->used_until.time > self_now().time)
        self_resume(use->used_until);
    sections[self.locks_held++] = (Section){lock, self_now().time, self.key, place};
}

// Of many locks, as one for each bucket of a table, each is seldom wanted by two threads at once.
static void note_cost(uint32_t place, const Use *use) {
    for (Cost *cost = costs; cost < costs + PLACES_MAX; cost++) {
        uint32_t known = cost->place;
        if (!known && atomic_compare_exchange_strong(&cost->place, &known, place))
            known = place;
        if (known == place) {
            raise_to(&cost->work, use->work);
            raise_to(&cost->sections, use->sections);
            return;
        }
    }
}

static void use_up(const Section *section) {
    Use *use = use_of(section->lock);
    CountStamp now = self_now();
    uint64_t length = now.time - smaller(section->start, now.time);
    if (self.piece) {
        Pool *pool = self.piece->pool;
        use->pooled_work = length + (use->epoch == pool->epoch ? use->pooled_work : 0);
        use->epoch = pool->epoch;
        pool->serial = larger(pool->serial, use->pooled_work);
    } else {
        now.time = smaller(now.time, larger(use->used_until.time, section->key) + length);
        use->used_until = now;
    }
    use->work += length;
    use->sections++;
    if (section->place && use->is_shared)
        note_cost(section->place, use);
}

void lock_end_section(const void *lock) {
    int index = self.locks_held;
    while (index > 0 && sections[index - 1].lock != lock)
        index--;
    if (index) {
        Section section = sections[index - 1];
        for (self.locks_held--; index <= self.locks_held; index++)
            sections[index - 1] = sections[index];
        if (!is_held(lock))
            use_up(&section);
    }
    if (self_is_followed() && !self.has_turn)
        turn_take();
}

void lock_wake(const void *lock, unsigned count) {
    CountStamp cause = self_now();
    cause.time = self.piece ? 0 : smaller(cause.time, self.key);
    waiters_wake(lock, count, cause);
}

typedef struct {
    uint64_t work, threads, clock;
} RankTotals;

static RankTotals rank_totals(void) {
    RankTotals totals = {0};
    for (const Seat *seat = &board->seats[own_rank]; seat; seat = board_next_seat(seat)) {
        totals.work += log_of(seat)->work;
        totals.threads += log_of(seat)->work > 0;
        totals.clock = larger(totals.clock, log_of(seat)->clock);
    }
    return totals;
}

static void advise_on(const Cost *cost, RankTotals rank) {
    // No more than the threads have lost in all.
    uint64_t waited =
        smaller(cost->work - cost->work / rank.threads, rank.clock - rank.work / rank.threads);
    uint64_t handovers = cost->sections > FEW_SECTIONS ? cost->sections * HANDOVER_COST : 0;
    Advice advice = {.kind = "critical_section", .place = cost->place};
    if (waited > larger(handovers, LEAST_NOTABLE_WAIT) &&
        waited * 1000 / rank.clock >= LEAST_NOTABLE_SHARE) {
        advice.weight = (uint32_t)(waited * 1000 / rank.clock);
        snprintf(
            advice.text, sizeof advice.text,
            "%" PRIu64 "%% of the work is done in this critical section, where only one thread "
            "runs at a time. Compute outside it, and protect only the update of what is shared.",
            smaller(100, cost->work * 100 / rank.work));
    } else if (handovers) {
        advice.cost = handovers;
        snprintf(advice.text, sizeof advice.text,
                 "The threads enter this critical section %" PRIu64 " times, and each time "
                 "the lock may have to move between cores. Let each thread collect its own result, "
                 "as a reduction does, and combine the results once.",
                 (uint64_t)cost->sections);
    } else
        return;
    board_advise(&advice);
}

void locks_advise(void) {
    RankTotals rank = rank_totals();
    for (const Cost *cost = costs; cost < costs + PLACES_MAX && cost->place && rank.work; cost++)
        advise_on(cost, rank);
}
