#include "app/serve/fairness.h"

#include "base/clock.h"

#include <math.h>

typedef enum {
    LANE_FIRST_RESULT, // the visible runs of each owner's newest submission
    LANE_REST,         // its other runs, and the grade
    LANE_SLOW,
    LANE_SUPERSEDED,
    LANE_REGRADE,
    LANE_SLOW_AND_OLD, // superseded, or a regrade
    LANE_SLOW_ALONE,   // in need of the whole machine, which holds back all after it
} Lane;

// A job is slow once it has run so many times as long as is usual, and at least for a second.
static const double SLOW_FACTOR = 4, SHORTEST_SLOW = 1;
// A timed run that has waited so many seconds gets a turn. The pause after a turn is so many times
// as long as the turn.
static const double PATIENCE = 30, PAUSE_FACTOR = 3;

static Lane lane_of(const Ticket *ticket) {
    if (ticket->is_slow && ticket->obstacles.needs_solitude)
        return LANE_SLOW_ALONE;
    if (ticket->is_slow)
        return ticket->submission.id && !ticket->is_superseded ? LANE_SLOW : LANE_SLOW_AND_OLD;
    if (!ticket->submission.id || ticket->is_superseded)
        return ticket->is_superseded ? LANE_SUPERSEDED : LANE_REGRADE;
    return ticket->stage == STAGE_VISIBLE || ticket->has_turn ? LANE_FIRST_RESULT : LANE_REST;
}

// Within a lane the oldest goes first, but of those that are superseded, the newest.
double fairness_rank(const void *context, size_t index) {
    (void)index;
    const Ticket *ticket = context;
    double place = 1 / (2 + (double)ticket->submission.number);
    return lane_of(ticket) + (ticket->is_superseded ? place : 1 - place);
}

// NULL if the ticket that asked for the job is gone.
static Ticket **ticket_of(const Booking *booking, const Tickets *tickets) {
    VEC_EACH (ticket, tickets)
        if (*ticket == booking->patron.asker)
            return ticket;
    return NULL;
}

static bool does_anybody_wait(const Tickets *tickets) {
    VEC_EACH (ticket, tickets)
        if (lane_of(*ticket) == LANE_FIRST_RESULT && (*ticket)->stage == STAGE_VISIBLE &&
            (*ticket)->obstacles.lacks_room)
            return true;
    return false;
}

// Returns the slow job that started last, or NULL.
static Booking *mark_slow(size_t *count, Scheduler *scheduler, const Tickets *tickets) {
    Booking *youngest = NULL;
    VEC_EACH (booking, &scheduler->bookings) {
        Ticket **found = booking->busy && !booking->alone ? ticket_of(booking, tickets) : NULL;
        if (!found)
            continue;
        Ticket *ticket = *found;
        double limit = fmax(SHORTEST_SLOW, SLOW_FACTOR * ticket->served->usual_seconds);
        ticket->is_slow = ticket->is_slow || clock_seconds() > booking->started + limit;
        *count += ticket->is_slow;
        if (ticket->is_slow && (!youngest || booking->started > youngest->started))
            youngest = booking;
    }
    return youngest;
}

static Booking *job_that_runs_alone(const Scheduler *scheduler) {
    VEC_EACH (booking, &scheduler->bookings)
        if (booking->busy && booking->alone)
            return booking;
    return NULL;
}

// A turn is the wait for an idle machine, and one job.
static bool turn_goes_on(TimedTurn *turn, const Ticket *holder, const Booking *alone, size_t slow) {
    if (!alone)
        return !turn->job_began && !slow && holder->obstacles.needs_solitude;
    turn->job_began = turn->job_began ? turn->job_began : alone->started;
    return alone->patron.asker == holder && alone->started == turn->job_began;
}

// In a rush the machine is never idle by itself. With a slow job on it, it would not be soon.
static void give_turns(TimedTurn *turn, const Scheduler *scheduler, const Tickets *tickets,
                       size_t slow) {
    const Booking *alone = job_that_runs_alone(scheduler);
    double now = clock_seconds();
    VEC_EACH (ticket, tickets) {
        if ((*ticket)->has_turn) {
            (*ticket)->has_turn = turn_goes_on(turn, *ticket, alone, slow);
            turn->next = now + PAUSE_FACTOR * (now - turn->began);
            return;
        }
    }
    VEC_EACH (ticket, tickets) {
        if (!alone && !slow && now >= turn->next && lane_of(*ticket) == LANE_REST &&
            (*ticket)->obstacles.needs_solitude && now > (*ticket)->came_at + PATIENCE) {
            (*ticket)->has_turn = true;
            *turn = (TimedTurn){.began = now};
            return;
        }
    }
}

// Slow jobs keep half the places, and others start beside them. The oldest always goes on, so each
// ends some time.
void fairness_steer(Scheduler *scheduler, const Tickets *tickets, TimedTurn *turn) {
    size_t share = ((size_t)scheduler->runner->options.jobs + 1) / 2, slow = 0;
    Booking *youngest = mark_slow(&slow, scheduler, tickets);
    give_turns(turn, scheduler, tickets, slow);
    bool somebody_waits = does_anybody_wait(tickets);
    if (somebody_waits && slow > share)
        scheduler_stop(scheduler, youngest);
    Booking *alone = job_that_runs_alone(scheduler);
    Ticket **owner = alone ? ticket_of(alone, tickets) : NULL;
    if (owner && somebody_waits && lane_of(*owner) != LANE_FIRST_RESULT)
        scheduler_stop(scheduler, alone);
    scheduler->extra_room = slow < share ? slow : share;
    VEC_EACH (ticket, tickets)
        (*ticket)->must_wait =
            (*ticket)->is_slow && (scheduler->running >= (size_t)scheduler->runner->options.jobs ||
                                   (somebody_waits && slow >= share));
}
