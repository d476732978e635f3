// Turns among all ranks. A rank that waits for one must keep MPI going, so nobody sleeps here.
#include "count/polls.h"
#include "count/program.h"
#include "count/system.h"
#include "count/turns.h"

enum { LOOKS_FOR_A_WATCH = 64 };

static const double WATCH_INTERVAL = 0.05, LONGEST_ABSENCE = 10;

static __thread uint64_t horizon_end; // in the worker's own work

bool pargrade_count_enter(CountCall *out, const void *frame, const jmp_buf *registers) {
    if (!board || self.library_depth)
        return false;
    if (self.piece || !self.seat)
        board_give_up("the program calls MPI in an OpenMP task, in a long loop with a dynamic "
                      "schedule, or in a thread that a library has started");
    *out = (CountCall){.place = program_address_of(self_place_of_call(frame))};
    self.library_depth++;
    if (!self.seat)
        return true;
    out->is_idle = registers && self.polls_mpi && polls_only_wait(frame, registers);
    if (out->is_idle)
        self_forget_work();
    self_log_work();
    self.seat->is_inside = true;
    if (!out->is_idle)
        turn_pass();
    return true;
}

void pargrade_count_leave(bool polled_in_vain) {
    self.library_depth--;
    if (!self.seat)
        return;
    self.seat->is_inside = false;
    self.seat->waits = false;
    if (!self.polls_mpi)
        polls_begin();
    self.polls_mpi = polled_in_vain;
    self.has_slept = false;
    if (polled_in_vain) {
        turn_note_spin();
        self.budget = self.granted = QUANTUM;
        return;
    }
    self.spin_mark = UINT64_MAX;
    horizon_end = 0;
    turn_pass();
}

uint64_t pargrade_count_next_key(void) {
    if (!self.seat)
        return 0;
    turn_key();
    return ++self.key;
}

uint64_t pargrade_count_horizon(void) {
    static __thread uint64_t horizon;
    if (self.seat && log_of(self.seat)->work >= horizon_end) {
        horizon = turn_key();
        horizon_end = log_of(self.seat)->work + turn_lease();
    }
    return horizon;
}

void pargrade_count_reach(uint64_t key) {
    self.key = larger(self.key, key);
    horizon_end = 0;
}

void pargrade_count_listen(uint64_t key) {
    if (!self.seat)
        return;
    key = larger(key, self.key);
    self.seat->listens = true;
    if (key < self.seat->key)
        seat_wake(self.seat, key);
    else if (key > self.seat->key)
        seat_show(self.seat, key);
}

void pargrade_count_ring(int rank, uint64_t key) {
    for (Seat *seat = &board->seats[rank]; seat; seat = board_next_seat(seat))
        if (seat->listens)
            seat_wake(seat, key);
}

void pargrade_count_retire(void) {
    if (self.seat)
        turn_leave(KEY_BLOCKED);
}

void pargrade_count_hold_back(void) {
    if (self.seat)
        seat_wake(self.seat, 0);
}

// Its key is no later than any that another worker has, or can be given.
static Seat *find_earliest(uint64_t *key, uint64_t wanted) {
    for (;;) {
        uint32_t wakes = board->wakes, count = board_seat_count();
        Seat *earliest = NULL;
        *key = KEY_BLOCKED;
        for (Seat *seat = board->seats; seat < board->seats + count; seat++) {
            uint64_t shown = seat->key;
            if (shown < *key && (seat != self.seat || wanted >= KEY_AWAY))
                earliest = seat, *key = shown;
        }
        if (*key < smaller(wanted, KEY_AWAY) || wakes == board->wakes)
            return earliest;
    }
}

static void watch_for_standstill(void) {
    static __thread struct {
        uint32_t wakes;
        double since;
    } still;
    uint64_t key;
    find_earliest(&key, KEY_BLOCKED);
    double now = system_seconds();
    if (key < KEY_AWAY || still.wakes != board->wakes || still.since == 0)
        still = (__typeof__(still)){board->wakes, now};
    if (key == KEY_BLOCKED || now - still.since > LONGEST_ABSENCE)
        board_give_up("the ranks would wait for each other for ever if large messages were not "
                      "buffered, or if each collective call waited for all ranks");
}

static bool is_time_to_watch(void) {
    static __thread unsigned looks;
    static __thread double next;
    if (++looks % LOOKS_FOR_A_WATCH || system_seconds() < next)
        return false;
    next = system_seconds() + WATCH_INTERVAL;
    return true;
}

bool pargrade_count_has_turn(uint64_t key) {
    if (!board_is_followed())
        return true;
    if (key >= KEY_AWAY) {
        if (key == KEY_BLOCKED && is_time_to_watch())
            watch_for_standstill();
        return false;
    }
    uint64_t earliest_key;
    Seat *earliest = find_earliest(&earliest_key, key);
    bool has_turn = earliest_key >= key;
    if (self.seat->waits == has_turn)
        self.seat->waits = !has_turn;
    if (has_turn)
        turn_note_choice(key);
    else if (earliest && is_time_to_watch())
        turn_watch(earliest);
    return has_turn;
}
