#include "app/serve/fairness.h"

#include "base/clock.h"

#include <math.h>

typedef enum {
    LANE_FIRST_RESULT, // the visible runs of each owner's newest submission
    LANE_REST,         // its other runs, and the grade
    LANE_SLOW,
    LANE_SUPERSEDED,
    LANE_REGRADE,
    LANE_LAST, // slow, and superseded or in need of the whole machine
} Lane;

// A job is slow once it has run so many times as long as is usual, and at least for a second.
static const double SLOW_FACTOR = 4, SHORTEST_SLOW = 1;
// After so many seconds, the rest of a newest submission no longer gives way to first results.
static const double PATIENCE = 120;

static bool is_overdue(const Ticket *ticket) {
    return ticket->submission.id && !ticket->is_superseded && !ticket->is_slow &&
           clock_seconds() > ticket->came_at + PATIENCE;
}

static Lane lane_of(const Ticket *ticket) {
    if (ticket->is_slow)
        return ticket->submission.id && !ticket->is_superseded && !ticket->obstacles.needs_solitude
                   ? LANE_SLOW
                   : LANE_LAST;
    if (!ticket->submission.id || ticket->is_superseded)
        return ticket->is_superseded ? LANE_SUPERSEDED : LANE_REGRADE;
    return ticket->stage == STAGE_VISIBLE || is_overdue(ticket) ? LANE_FIRST_RESULT : LANE_REST;
}

// Within a lane the oldest goes first, but of those that are superseded, the newest.
double fairness_rank(const void *context, size_t index) {
    (void)index;
    const Ticket *ticket = context;
    double place = 1 / (2 + (double)ticket->submission.number);
    return lane_of(ticket) + (ticket->is_superseded ? place : 1 - place);
}

static Ticket *ticket_of(const Booking *booking, const Tickets *tickets) {
    VEC_EACH (ticket, tickets)
        if (*ticket == booking->patron.asker)
            return *ticket;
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
        Ticket *ticket = booking->busy && !booking->alone ? ticket_of(booking, tickets) : NULL;
        if (!ticket)
            continue;
        double limit = fmax(SHORTEST_SLOW, SLOW_FACTOR * ticket->served->usual_seconds);
        ticket->is_slow = ticket->is_slow || clock_seconds() > booking->started + limit;
        *count += ticket->is_slow;
        if (ticket->is_slow && (!youngest || booking->started > youngest->started))
            youngest = booking;
    }
    return youngest;
}

// Slow jobs keep half the places, and others start beside them. The oldest always goes on, so each
// ends some time.
void fairness_steer(Scheduler *scheduler, const Tickets *tickets) {
    size_t share = ((size_t)scheduler->runner->options.jobs + 1) / 2, slow = 0;
    Booking *youngest = mark_slow(&slow, scheduler, tickets);
    bool somebody_waits = does_anybody_wait(tickets);
    if (somebody_waits && slow > share)
        scheduler_stop(scheduler, youngest);
    VEC_EACH (booking, &scheduler->bookings) {
        const Ticket *ticket = booking->busy && booking->alone ? ticket_of(booking, tickets) : NULL;
        if (ticket && somebody_waits && lane_of(ticket) != LANE_FIRST_RESULT)
            scheduler_stop(scheduler, booking);
    }
    scheduler->extra_room = slow < share ? slow : share;
    VEC_EACH (ticket, tickets)
        (*ticket)->must_wait =
            (*ticket)->is_slow && (scheduler->running >= (size_t)scheduler->runner->options.jobs ||
                                   (somebody_waits && slow >= share));
}
