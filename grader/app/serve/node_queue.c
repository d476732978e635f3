#include "app/serve/node_queue.h"

#include "app/serve/fairness.h"
#include "app/serve/own_run.h"
#include "base/clock.h"
#include "slurm/shift.h"

#include <stdlib.h>

static const double TICK = 0.05;

typedef struct {
    Ticket ticket; // first, so that the ticket leads here
    Shift *shift;
    TakenPortion *portion;
} NodeTicket;

typedef struct {
    Shift shift;
    Queue queue;
    Tickets tickets;          // one for each of the shift's portions, in their order
    VEC(ServedTask *) served; // for their usual times
    TimedTurn timed_turn;
} NodeQueue;

static json_t *standing_of(const void *context) {
    const Ticket *ticket = context;
    return json_pack("{sbsIsisbsbsf}", "is_submission", ticket->submission.id != NULL, "number",
                     (json_int_t)ticket->submission.number, "stage", (int)ticket->stage,
                     "is_superseded", ticket->is_superseded, "is_slow", ticket->is_slow, "waited",
                     clock_seconds() - ticket->came_at);
}

static void take_standing(Ticket *ticket, const json_t *standing, double as_of) {
    ticket->submission.id = json_get_bool(standing, "is_submission") ? "" : NULL;
    ticket->submission.number = json_get_integer(standing, "number");
    ticket->stage = (Stage)json_get_integer(standing, "stage");
    ticket->is_superseded = json_get_bool(standing, "is_superseded");
    ticket->is_slow = ticket->is_slow || json_get_bool(standing, "is_slow");
    ticket->came_at = as_of - json_get_number(standing, "waited");
}

Sender node_queue_sender(Ticket *ticket) {
    return (Sender){ticket, fairness_rank, standing_of, &ticket->is_slow};
}

static StepOutcome advance(Ticket *ticket, Scheduler *scheduler, Error *error) {
    const NodeTicket *own = (NodeTicket *)ticket;
    assessment_advance(&own->portion->assessment, scheduler);
    if (scheduler->failed)
        return STEP_WAITS;
    if (!shift_report(own->shift, own->portion, error))
        return STEP_FAILED;
    return own->portion->assessment.done ? STEP_DONE : STEP_WAITS;
}

static StepOutcome step(Queue *queue, void *context, size_t index, Error *error) {
    (void)index;
    NodeTicket *own = context;
    own->ticket.is_done = !shift_standing(own->shift, own->portion);
    return own->ticket.is_done ? STEP_DONE
                               : ticket_take_turn(&own->ticket, &queue->scheduler, advance, error);
}

static ServedTask *served_for(NodeQueue *node, Plan *plan) {
    VEC_EACH (known, &node->served)
        if (string_equal((*known)->plan->task->name, plan->task->name))
            return *known;
    ServedTask *served = arena_alloc(&node->shift.arena, sizeof *served);
    served->plan = plan;
    return *VEC_ADD(&node->shift.arena, &node->served) = served;
}

static void add_ticket(NodeQueue *node, TakenPortion *portion) {
    NodeTicket *own = xalloc(sizeof *own);
    own->ticket.served = served_for(node, portion->assessment.plan);
    own->ticket.obstacles.lacks_room = true;
    own->shift = &node->shift;
    own->portion = portion;
    *VEC_ADD(&node->shift.arena, &node->tickets) = &own->ticket;
    queue_add(&node->queue, (Asker){.step = step, .context = own, .rank = fairness_rank});
}

static void follow_server(NodeQueue *node, Ticket *ticket) {
    TakenPortion *portion = ((NodeTicket *)ticket)->portion;
    const json_t *standing = shift_standing(&node->shift, portion);
    portion->is_slow = ticket->is_slow;
    if (standing)
        take_standing(ticket, standing, node->shift.server.heard_at);
    VEC_EACH (booking, &node->queue.scheduler.bookings)
        if (!standing && booking->busy && booking->patron.asker == ticket)
            scheduler_stop(&node->queue.scheduler, booking);
}

static void drop_done(NodeQueue *node) {
    size_t kept = 0;
    VEC_EACH (ticket, &node->tickets) {
        if ((*ticket)->is_done) {
            shift_drop(&node->shift, ((NodeTicket *)*ticket)->portion);
            free(*ticket);
        } else {
            node->tickets.items[kept++] = *ticket;
        }
    }
    node->tickets.count = kept;
}

static bool take_turn(NodeQueue *node, Error *error) {
    while (node->tickets.count < node->shift.portions.count)
        add_ticket(node, node->shift.portions.items[node->tickets.count]);
    VEC_EACH (ticket, &node->tickets)
        follow_server(node, *ticket);
    fairness_steer(&node->queue.scheduler, &node->tickets, &node->timed_turn);
    if (!queue_turn(&node->queue, TICK, error))
        return false;
    drop_done(node);
    return true;
}

static void node_queue_dispose(NodeQueue *node) {
    if (node->queue.scheduler.runner)
        queue_dispose(&node->queue);
    VEC_EACH (ticket, &node->tickets)
        free(*ticket);
    shift_dispose(&node->shift);
}

static bool work_shift(bool *is_last, const char *folder, Error *error) {
    SCOPED(node_queue_dispose) NodeQueue node = {.shift.plan_own_run = own_run_plan};
    if (!shift_begin(&node.shift, folder, error))
        return false;
    queue_init(&node.queue, &node.shift.runner, NULL);
    while (shift_look(&node.shift, error)) {
        *is_last = node.shift.is_last;
        if (node.shift.is_over)
            return true;
        if (!take_turn(&node, error))
            break;
    }
    return false;
}

bool node_queue_run(const char *folder, Error *error) {
    for (bool is_last = false; !is_last;)
        if (!work_shift(&is_last, folder, error))
            return false;
    return true;
}
