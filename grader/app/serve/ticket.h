// One piece of the grading process's work: a submission, or a student whose result is behind.
#ifndef APP_SERVE_TICKET_H
#define APP_SERVE_TICKET_H

#include "app/class/student_work.h"
#include "model/submission.h"
#include "schedule/queue.h"
#include "slurm/cluster.h"

// A task as the grading process has it.
typedef struct {
    Plan *plan;
    Cluster *cluster; // NULL to grade on this machine
    Arena arena;      // of `graded`, which is read again when a new pass begins
    GradedTask graded;
    double usual_seconds; // that one of its jobs takes
} ServedTask;

typedef enum {
    STAGE_VISIBLE, // the visible runs that are not timed
    STAGE_REST,
    STAGE_GRADE, // the grades of the student and their team
} Stage;

typedef struct {
    Arena arena;
    ServedTask *served;
    Submission submission; // for a student's result alone, it has only the task and the student
    Stage stage;
    bool is_superseded; // its owner has sent a newer one
    bool is_slow;       // one of its jobs has taken far longer than is usual
    bool must_wait;     // it is slow, and the others need the room
    bool has_turn;      // its timed run goes ahead of first results
    bool is_done;
    Obstacles obstacles; // that its last step met
    double came_at;
    Assessment *assessment; // NULL between two
    HandIn hand_in;         // of the assessment
    SentAssessment *sent;   // the same on the cluster, or NULL
    size_t runs_stored;
    Strings students; // whose grades are still to be worked out
    StudentWork work; // of the last of those
} Ticket;

// `ticket` brings its arena, its task and its submission.
void ticket_begin(Ticket *ticket);
void ticket_dispose(Ticket *ticket);
// Advances it as far as its place among the others allows.
typedef StepOutcome TicketAdvance(Ticket *ticket, Scheduler *scheduler, Error *error);
StepOutcome ticket_take_turn(Ticket *ticket, Scheduler *scheduler, TicketAdvance *how,
                             Error *error);
// For the queue. The context is the ticket.
StepOutcome ticket_step(Queue *queue, void *context, size_t index, Error *error);

#endif
