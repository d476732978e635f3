#include "count/board.h"

#include "count/system.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SPINS_BEFORE_YIELD = 100 };

Board *board;
uint32_t own_rank, rank_count;

void pargrade_count_lock(CountGuard *guard) {
    for (unsigned tries = 0; *guard || atomic_exchange(guard, true); tries++)
        if (tries >= SPINS_BEFORE_YIELD)
            system_yield();
}

void pargrade_count_unlock(CountGuard *guard) {
    atomic_store_explicit(guard, false, memory_order_release);
}

void raise_to(_Atomic uint64_t *value, uint64_t least) {
    for (uint64_t seen = *value; seen < least;)
        if (atomic_compare_exchange_weak(value, &seen, least))
            return;
}

static void *map_shared(const char *name, size_t size) {
    int file = system_open_in_probe(name, O_RDWR | O_CREAT);
    if (file < 0)
        return NULL;
    void *memory = ftruncate(file, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

void *pargrade_count_share(const char *name, size_t size) {
    void *memory = board ? map_shared(name, size) : NULL;
    if (!memory)
        board_give_up("there was no room to follow the messages");
    return memory;
}

static uint32_t number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? (uint32_t)strtoul(text, NULL, 10) : 0;
}

bool board_open(void) {
    own_rank = number_in("PARGRADE_RANK");
    rank_count = number_in("PARGRADE_COUNT_RANKS");
    if (own_rank >= rank_count || rank_count > WORKERS_MAX)
        return false;
    Board *shared = map_shared("count-board", sizeof *shared);
    int32_t nobody = 0;
    if (!shared ||
        !atomic_compare_exchange_strong(&shared->seats[own_rank].process, &nobody, getpid()))
        return false;
    board = shared;
    board->seats[own_rank].rank = own_rank;
    board->seats[own_rank].is_taken = true;
    board->logs[own_rank].worker = own_rank;
    return true;
}

void board_give_up(const char *why) {
    if (board && !atomic_exchange(&board->is_lost, true))
        snprintf(board->problem, sizeof board->problem, "%s", why);
}

bool board_is_followed(void) {
    return board && !board->is_lost;
}

void pargrade_count_give_up(const char *why) {
    board_give_up(why);
}

bool pargrade_count_is_followed(void) {
    return board_is_followed();
}

uint32_t board_seat_count(void) {
    return rank_count + board->threads;
}

Seat *board_next_seat(const Seat *seat) {
    uint32_t next = seat->next;
    return next ? &board->seats[next] : NULL;
}

static Seat *add_seat_after(Seat *last) {
    uint32_t number = board_seat_count();
    if (number == WORKERS_MAX)
        return NULL;
    Seat *seat = &board->seats[number];
    seat->key = KEY_BLOCKED;
    seat->process = last->process;
    seat->rank = own_rank;
    seat->thread = last->thread + 1;
    log_of(seat)->worker = number;
    last->next = number;
    board->threads++;
    return seat;
}

static Seat *free_seat_at(uint64_t time) {
    for (Seat *last = &board->seats[own_rank];; last = board_next_seat(last)) {
        Seat *seat = board_next_seat(last);
        if (!seat)
            return add_seat_after(last);
        if (!seat->is_taken && log_of(seat)->clock <= time)
            return seat;
    }
}

Seat *board_take_seat(CountStamp start, uint64_t key) {
    pargrade_count_lock(&board->guard);
    Seat *seat = free_seat_at(start.time);
    if (seat) {
        seat->is_taken = true;
        seat->is_loose = false;
        seat->task = 0;
        seat->key = key;
        log_resume(log_of(seat), start);
        board->seats[own_rank].wakes++;
        board->wakes++;
    }
    pargrade_count_unlock(&board->guard);
    if (!seat)
        board_give_up("the program has more than 4096 ranks and threads");
    return seat;
}

static bool is_heavier(const Advice *a, const Advice *b) {
    if (a->weight != b->weight || a->cost != b->cost)
        return a->weight > b->weight || (a->weight == b->weight && a->cost > b->cost);
    // Whichever rank comes first, the same text stays.
    return strcmp(a->text, b->text) < 0;
}

// The one that says the same, or a free one, or the lightest.
static Advice *slot_for(const Advice *advice) {
    Advice *lightest = board->advice;
    for (Advice *other = board->advice; other < board->advice + board->advice_count; other++) {
        if (other->place == advice->place && !strcmp(other->kind, advice->kind))
            return other;
        lightest = is_heavier(lightest, other) ? other : lightest;
    }
    return board->advice_count < ADVICE_MAX ? &board->advice[board->advice_count++] : lightest;
}

void board_advise(const Advice *advice) {
    if (!board || !advice->place)
        return;
    pargrade_count_lock(&board->guard);
    Advice *slot = slot_for(advice);
    if (is_heavier(advice, slot))
        *slot = *advice;
    pargrade_count_unlock(&board->guard);
}
