// What count.h promises, and the start and the end of a rank.
#include "count/program.h"
#include "count/report.h"
#include "count/threads.h"
#include "count/turns.h"

#include "count/locks.h"
#include "count/stores.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static uint32_t place_or_caller(const void *place) {
    return place ? program_place_of(place) : self_place_on_stack();
}

bool pargrade_count_in_students_code(void) {
    return board && self_place_on_stack();
}

void pargrade_count_launch(const CountLaunch *launch) {
    if (!board)
        return;
    board->uses_gpu = true;
    board->gpu_work += launch->work;
    board->gpu_useful += launch->useful;
    board->gpu_copying += launch->copying;
    self_log_work();
    if (self.piece)
        self.piece->clock += launch->chain;
    else if (self.seat)
        log_kernel(log_of(self.seat), launch->chain, place_or_caller(launch->place));
}

void pargrade_count_sent(uint64_t bytes) {
    // Within a call of MPI, it is known whose call that is.
    if (board && bytes && (self.library_depth || self_place_on_stack()))
        board->sent += bytes;
}

CountStamp pargrade_count_now(void) {
    return self_now();
}

void pargrade_count_wait(void) {
    if (self.seat)
        turn_leave(KEY_AWAY);
}

void pargrade_count_resume(CountStamp cause) {
    if (self.seat)
        turn_return(cause, 0);
}

static void advise(Advice advice, const char *kind, const char *text, const void *place) {
    advice.place = place_or_caller(place);
    snprintf(advice.kind, sizeof advice.kind, "%s", kind);
    snprintf(advice.text, sizeof advice.text, "%s", text);
    board_advise(&advice);
}

void pargrade_count_advise(const char *kind, const char *text, unsigned weight, const void *place) {
    advise((Advice){.weight = weight}, kind, text, place);
}

void pargrade_count_advise_cost(const char *kind, const char *text, uint64_t cost,
                                const void *place) {
    advise((Advice){.cost = cost}, kind, text, place);
}

static void leave_seat_to_parent(void) {
    self = (Self){.seen.frame = NO_FRAME, .stack_end = self.stack_end};
}

__attribute__((constructor)) static void start_rank(void) {
    const char *folder = getenv("PARGRADE_COUNT_PROGRAM");
    if (!folder || !board_open())
        return;
    if (!program_load(folder))
        board_give_up("the program has no symbols or no lines; build it without -s and strip");
    self_sit(&board->seats[own_rank]);
    threads_start();
    pthread_atfork(NULL, NULL, leave_seat_to_parent);
}

// This comes after the program's own destructors.
__attribute__((destructor)) static void end_rank(void) {
    if (!board || board->seats[own_rank].process != getpid())
        return;
    self_sit(NULL);
    for (Seat *seat = &board->seats[own_rank]; seat; seat = board_next_seat(seat))
        seat_show(seat, KEY_BLOCKED);
    locks_advise();
    stores_advise();
    if (++board->ended_ranks == rank_count)
        report_write();
}
