#include "count/turns.h"

#include "count/system.h"

enum {
    LEASE_SHARE = 64,
    LONGEST_LEASE = 100000,
    // Choices in their thousands earn a lease in the shortest of phases, too.
    TURNS_FOR_A_UNIT = 4,
    LONGEST_EARNED_LEASE = 4000,
    SHORTEST_LEAD = 200000,
    LOOKS_BEFORE_SLEEP = 200,
};

// In seconds. A worker that was excused before is likely to wait in the same way again.
static const double LONGEST_SLEEP = 0.4, LONGEST_SLEEP_AGAIN = 0.03, LONGEST_STALL = 4,
                    LONGEST_CALL = 15;

static void ring_bell(Seat *seat) {
    seat->alarm = 0;
    seat->bell++;
    system_wake_all(&seat->bell);
}

void seat_show(Seat *seat, uint64_t key) {
    seat->key = key;
    uint64_t alarm = seat->alarm;
    if (alarm && key >= alarm)
        ring_bell(seat);
}

void seat_wake(Seat *seat, uint64_t key) {
    for (uint64_t shown = seat->key; key < shown;)
        if (atomic_compare_exchange_weak(&seat->key, &shown, key))
            break;
    board->seats[seat->rank].wakes++;
    board->wakes++;
}

void seat_set_loose(Seat *seat, bool is_loose) {
    seat->is_loose = is_loose;
    if (!is_loose)
        board->seats[seat->rank].wakes++;
    else if (seat->alarm)
        ring_bell(seat);
}

void seat_vacate(Seat *seat) {
    pargrade_count_lock(&board->guard);
    seat->is_taken = false;
    seat_show(seat, KEY_BLOCKED);
    pargrade_count_unlock(&board->guard);
}

uint64_t turn_key(void) {
    self_log_work();
    self.has_turn = false;
    return self.key = larger(self.key, log_of(self.seat)->clock);
}

void turn_pass(void) {
    if (self.seat->listens)
        self.seat->listens = false;
    if (self.seat->spins)
        self.seat->spins = false;
    seat_show(self.seat, turn_key());
}

void turn_leave(uint64_t key) {
    turn_key();
    self.seat->listens = false;
    seat_show(self.seat, key);
    self.budget = self.granted = 0;
}

void turn_return(CountStamp cause, uint64_t key) {
    Log *log = log_of(self.seat);
    self_resume(cause);
    self.phase_start = log->work;
    self.key = larger(self.key, key);
    turn_pass();
}

static uint64_t work_in_phase(void) {
    return log_of(self.seat)->work - self.phase_start;
}

uint64_t turn_lease(void) {
    uint64_t earned = smaller(self.turns++ / TURNS_FOR_A_UNIT, LONGEST_EARNED_LEASE);
    return smaller(larger(work_in_phase() / LEASE_SHARE, earned), LONGEST_LEASE);
}

void turn_watch(Seat *earliest) {
    static __thread struct {
        Seat *seat;
        uint64_t key;
        double since, awake_at, cpu_seconds;
    } watched;
    static __thread bool has_excused;
    uint64_t key = earliest->key;
    if (!earliest->task || earliest->waits || earliest->is_loose || key >= KEY_AWAY)
        return;
    double now = system_seconds();
    TaskState state = system_task_state(earliest->process, earliest->task);
    if (watched.seat != earliest || watched.key != key)
        watched = (__typeof__(watched)){earliest, key, now, now, state.cpu_seconds};
    if (state.is_runnable)
        watched.awake_at = now;
    // In MPI a worker that is stuck gives its core away, and so uses little.
    watched.since = earliest->is_inside ? watched.since : now;
    bool stalls = state.cpu_seconds - watched.cpu_seconds > LONGEST_STALL ||
                  now - watched.since > LONGEST_CALL;
    bool sleeps = now - watched.awake_at > (has_excused ? LONGEST_SLEEP_AGAIN : LONGEST_SLEEP);
    if ((sleeps || stalls) && atomic_compare_exchange_strong(&earliest->key, &key, KEY_AWAY)) {
        earliest->is_excused = true;
        has_excused = has_excused || sleeps;
        watched.seat = NULL;
    }
}

// The key that another thread must have reached. Of two with the same, the lower seat goes first.
static uint64_t needed_of(const Seat *other, uint64_t key) {
    return key + (other < self.seat);
}

typedef struct {
    Seat *earliest, *latest;
    uint64_t earliest_key, latest_key;
} Behind;

// Threads that spin would only wait for each other.
static bool is_passed_over(const Seat *other) {
    return other == self.seat || other->is_loose || (other->spins && self.seat->spins);
}

static Behind find_those_behind(uint64_t key) {
    Seat *first = &board->seats[own_rank];
    for (;;) {
        uint32_t wakes = first->wakes;
        Behind behind = {.earliest_key = KEY_AWAY};
        for (Seat *seat = first; seat; seat = board_next_seat(seat)) {
            uint64_t shown = seat->key;
            if (is_passed_over(seat) || shown >= needed_of(seat, key))
                continue;
            if (shown < behind.earliest_key)
                behind.earliest = seat, behind.earliest_key = shown;
            if (shown >= behind.latest_key)
                behind.latest = seat, behind.latest_key = shown;
        }
        // A thread may have woken one that was already passed, and then gone on.
        if (behind.latest || wakes == first->wakes)
            return behind;
    }
}

static bool has_reached(const Seat *other, uint64_t needed) {
    return other->key >= needed || is_passed_over(other);
}

static bool sleep_until(Seat *other, uint64_t needed) {
    for (int i = 0; i < LOOKS_BEFORE_SLEEP; i++)
        if (has_reached(other, needed))
            return true;
    uint32_t bell = other->bell;
    for (uint64_t alarm = other->alarm; !alarm || needed < alarm;)
        if (atomic_compare_exchange_weak(&other->alarm, &alarm, needed))
            break;
    return has_reached(other, needed) || system_sleep_on(&other->bell, bell);
}

// Each sleeps on the one just before it, so that passing the turn wakes one thread.
static void wait_for_others(uint64_t key) {
    Behind behind = find_those_behind(key);
    if (!behind.latest)
        return;
    self.seat->waits = true;
    for (; behind.latest && behind.earliest && !board->is_lost; behind = find_those_behind(key))
        if (!sleep_until(behind.latest, needed_of(behind.latest, key)))
            turn_watch(behind.earliest);
    self.seat->waits = false;
}

void turn_note_choice(uint64_t key) {
    uint64_t last = board->last_turn;
    if (key > last)
        raise_to(&board->last_turn, key);
    if (self.seat->is_excused && atomic_exchange(&self.seat->is_excused, false) && key < last)
        raise_to(&board->lateness, last - key);
}

static uint64_t work_so_far(void) {
    return log_of(self.seat)->work + (uint64_t)(self.granted - self.budget);
}

void turn_take(void) {
    if (self.piece || (self.has_turn && work_so_far() <= self.lease_end))
        return;
    turn_pass();
    wait_for_others(self.key);
    turn_note_choice(self.key);
    self.has_turn = true;
    self.lease_end = work_so_far() + turn_lease();
}

void turn_take_anew(void) {
    self.has_turn = false;
    turn_take();
}

// A thread that ran far ahead would show the others, through plain variables, what lies in their
// future. One that holds a lock is left to finish a short section, or all would queue for it.
void turn_keep_pace(void) {
    if (self.has_turn && work_so_far() <= self.lease_end + (self.locks_held ? QUANTUM : 0))
        return;
    turn_pass();
    uint64_t lead = larger(work_in_phase() / LEASE_SHARE, SHORTEST_LEAD);
    if (self.key > lead && board->seats[own_rank].next)
        wait_for_others(self.key - lead);
}

void turn_note_spin(void) {
    self_log_work();
    self.spin_mark = log_of(self.seat)->work;
}

// What it waits for cannot happen before the earliest of the others goes on.
bool turn_spin(int64_t most_work) {
    if (!self_has_only_polled(most_work))
        return false;
    self_forget_work();
    if (!self.seat->spins) {
        self.seat->spins = true;
        ring_bell(self.seat);
    }
    Behind others = find_those_behind(KEY_AWAY - 1);
    if (!others.earliest) {
        turn_leave(KEY_AWAY);
        system_yield();
        return true;
    }
    CountStamp now = self_now();
    now.time = larger(now.time, others.earliest_key + 1);
    now.worker = seat_number(others.earliest);
    self_resume(now);
    seat_show(self.seat, turn_key());
    wait_for_others(self.key);
    return true;
}

bool turn_rank_is_running(void) {
    for (const Seat *seat = &board->seats[own_rank]; seat; seat = board_next_seat(seat))
        if (seat->key < KEY_AWAY)
            return true;
    return false;
}
