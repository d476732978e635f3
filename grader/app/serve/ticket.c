#include "app/serve/ticket.h"

#include "app/serve/node_queue.h"
#include "app/serve/own_run.h"
#include "base/clock.h"
#include "store/submissions.h"

#include <math.h>
#include <stdlib.h>

static void end_assessment(Ticket *ticket) {
    sent_withdraw(ticket->sent);
    ticket->sent = NULL;
    if (ticket->assessment)
        assessment_dispose(ticket->assessment);
    free(ticket->assessment);
    ticket->assessment = NULL;
}

void ticket_dispose(Ticket *ticket) {
    end_assessment(ticket);
    student_work_dispose(&ticket->work);
    arena_dispose(&ticket->arena);
}

void ticket_begin(Ticket *ticket) {
    const Submission *submission = &ticket->submission;
    ticket->came_at = clock_seconds();
    ticket->obstacles.lacks_room = true;
    ticket->stage = submission->id ? STAGE_VISIBLE : STAGE_GRADE;
    VEC_EACH (member, &ticket->served->graded.class.members)
        if (!submission->is_trial && (string_equal(member->id, submission->student) ||
                                      string_equal(member->team, submission->team)))
            strings_add(&ticket->arena, &ticket->students, member->id);
}

static Assessment *begin_assessment(Ticket *ticket, Plan *plan, const HandIn *hand_in) {
    Assessment *assessment = ticket->assessment = xalloc(sizeof *assessment);
    assessment->plan = plan;
    assessment->scope = SCOPE_COURSE;
    if (hand_in) {
        ticket->hand_in = *hand_in;
        assessment_splice(assessment, plan->runner->stores[SCOPE_COURSE].objects,
                          &hand_in->snapshot, hand_in->within);
    }
    return assessment;
}

// False while it waits for a worker on the cluster, whose turns do the rest.
static bool advance_assessment(Ticket *ticket, Scheduler *scheduler) {
    Cluster *cluster = ticket->served->cluster;
    if (!cluster) {
        assessment_advance(ticket->assessment, scheduler);
        return true;
    }
    if (!ticket->sent)
        ticket->sent = cluster_send(cluster, ticket->assessment, &ticket->hand_in,
                                    &ticket->submission.own_run, node_queue_sender(ticket));
    scheduler->obstacles.lacks_room = true;
    return sent_has_begun(ticket->sent);
}

static bool is_in_stage(const Ticket *ticket, const Run *run, Stage stage) {
    return stage == STAGE_VISIBLE ? !run->hidden && !run_is_timed(run)
                                  : !run->hidden || !ticket->submission.is_trial;
}

static size_t count_in_stage(const Ticket *ticket, Stage stage) {
    size_t count = 0;
    VEC_EACH (run, &ticket->served->plan->task->runs)
        count += is_in_stage(ticket, run, stage);
    return count;
}

static void begin_stage(Ticket *ticket) {
    SCOPED(error_dispose) Error error = {0};
    const Submission *submission = &ticket->submission;
    Plan *plan = ticket->served->plan;
    HandIn hand_in = {.within = submission->within};
    bool is_own = own_run_is_set(&submission->own_run);
    bool is_planned = !is_own || own_run_plan(&plan, &submission->own_run, submission->id, &error);
    bool has_files = digest_parse(&hand_in.snapshot, submission->snapshot);
    if (ticket->stage == STAGE_VISIBLE && !count_in_stage(ticket, STAGE_VISIBLE) && !is_own)
        ticket->stage = STAGE_REST;
    Assessment *assessment =
        begin_assessment(ticket, plan, has_files && is_planned ? &hand_in : NULL);
    bool *selected = arena_alloc(&assessment->arena, plan->task->runs.count * sizeof *selected);
    for (size_t i = 0; i < plan->task->runs.count; i++)
        selected[i] = is_in_stage(ticket, &plan->task->runs.items[i], ticket->stage);
    assessment->selected = selected;
    // The reference is no control for an input that the student chose.
    assessment->is_reference = assessment->shows_output = is_own;
    if (has_files && is_planned)
        return;
    Ruling ruling =
        is_planned
            ? ruling_of(&assessment->arena, VERDICT_MISSING, "%s", submission->refusal)
            : ruling_of(&assessment->arena, VERDICT_INTERNAL_ERROR, "%s", error_text(&error));
    assessment_settle(assessment, &ruling);
}

static double gpu_seconds_of(const Result *result) {
    double seconds = 0;
    for (size_t i = 0; result && i < result->runs.count; i++)
        seconds += fmax(result->runs.items[i].seconds, 0) * result->runs.items[i].gpus;
    return seconds;
}

static bool store_progress(Ticket *ticket, SubmissionState state, Error *error) {
    Store *store = ticket->served->graded.store;
    ticket->submission.state = state;
    return store_begin(store, error) &&
           submissions_update(store, &ticket->submission, gpu_seconds_of(ticket->submission.result),
                              error);
}

static bool has_more_to_run(const Ticket *ticket, const Result *result) {
    return ticket->stage == STAGE_VISIBLE && result->ran &&
           !own_run_is_set(&ticket->submission.own_run) &&
           count_in_stage(ticket, STAGE_REST) > result->runs.count;
}

static StepOutcome run_tests(Ticket *ticket, Scheduler *scheduler, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Submission *submission = &ticket->submission;
    if (!ticket->assessment)
        begin_stage(ticket);
    if (!advance_assessment(ticket, scheduler))
        return STEP_WAITS;
    bool done = ticket->assessment->done;
    Result result = assessment_so_far(&arena, ticket->assessment, submission->is_trial);
    if (result.runs.count > ticket->runs_stored || done) {
        result = result_copy(&ticket->arena, &result);
        submission->result = arena_copy(&ticket->arena, &result, sizeof result);
        submission->has_visible = done || ticket->stage == STAGE_REST;
        ticket->runs_stored = result.runs.count;
    } else if (submission->state != SUBMISSION_QUEUED) {
        return STEP_WAITS;
    }
    if (!store_progress(ticket, SUBMISSION_RUNNING, error))
        return STEP_FAILED;
    if (!done)
        return STEP_WAITS;
    ticket->stage = has_more_to_run(ticket, &result) ? STAGE_REST : STAGE_GRADE;
    end_assessment(ticket);
    return STEP_DONE;
}

static bool assess_candidates(Ticket *ticket, Scheduler *scheduler) {
    StudentWork *work = &ticket->work;
    for (size_t i = 0; i < work->choice.candidates.count; i++) {
        HandIn hand_in = student_work_hand_in(work, i);
        if (work->results[i])
            continue;
        if (!ticket->assessment)
            begin_assessment(ticket, ticket->served->plan, &hand_in);
        if (!advance_assessment(ticket, scheduler) || !ticket->assessment->done)
            return false;
        student_work_keep(work, i, &ticket->assessment->result);
        end_assessment(ticket);
    }
    return true;
}

// If newer work has come meanwhile, this result would replace a better one, so it begins anew.
static bool store_unless_behind(bool *stored, Ticket *ticket, const char *student, Error *error) {
    const GradedTask *graded = &ticket->served->graded;
    bool is_behind;
    if (!results_have_newer_fetch(&is_behind, graded->store, graded->task->name, student,
                                  ticket->work.choice.last_fetch, error))
        return false;
    *stored = !is_behind;
    return is_behind ||
           student_work_store(graded, student, &ticket->work,
                              ticket->served->plan->runner->options.unsandboxed, error);
}

static StepOutcome grade_students(Ticket *ticket, Scheduler *scheduler, Error *error) {
    const GradedTask *graded = &ticket->served->graded;
    while (ticket->students.count) {
        const Member *member =
            class_member(&graded->class, ticket->students.items[ticket->students.count - 1]);
        bool stored = true;
        if (member && !ticket->work.results &&
            !student_work_begin(&ticket->work, graded, member, error))
            return STEP_FAILED;
        if (!assess_candidates(ticket, scheduler))
            return STEP_WAITS;
        if (member && !store_unless_behind(&stored, ticket, member->id, error))
            return STEP_FAILED;
        student_work_dispose(&ticket->work);
        ticket->students.count -= stored;
    }
    return !ticket->submission.id || store_progress(ticket, SUBMISSION_DONE, error) ? STEP_DONE
                                                                                    : STEP_FAILED;
}

static StepOutcome advance(Ticket *ticket, Scheduler *scheduler, Error *error) {
    StepOutcome outcome =
        ticket->stage == STAGE_GRADE ? STEP_DONE : run_tests(ticket, scheduler, error);
    if (outcome != STEP_DONE || ticket->stage == STAGE_GRADE)
        return outcome == STEP_DONE ? grade_students(ticket, scheduler, error) : outcome;
    // The rest has a worse rank, so others may go first.
    scheduler->obstacles.lacks_room = true;
    return STEP_WAITS;
}

StepOutcome ticket_take_turn(Ticket *ticket, Scheduler *scheduler, TicketAdvance *how,
                             Error *error) {
    bool held_back = scheduler->holds_back;
    // Only a job that it had started can have brought news.
    if (ticket->must_wait && !ticket->obstacles.workers) {
        scheduler->obstacles.lacks_room = true;
        return STEP_WAITS;
    }
    scheduler->patron = (Patron){ticket, &ticket->served->usual_seconds};
    scheduler->holds_back = held_back || ticket->must_wait;
    StepOutcome outcome = how(ticket, scheduler, error);
    scheduler->holds_back = held_back;
    ticket->obstacles = scheduler->obstacles;
    ticket->is_done = outcome == STEP_DONE;
    return outcome;
}

StepOutcome ticket_step(Queue *queue, void *context, size_t index, Error *error) {
    (void)index;
    return ticket_take_turn(context, &queue->scheduler, advance, error);
}
