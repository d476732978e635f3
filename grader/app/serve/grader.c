#include "app/serve/grader.h"

#include "app/class/fingerprint.h"
#include "app/class/setup.h"
#include "app/serve/course_files.h"
#include "app/serve/fairness.h"
#include "app/serve/pushes.h"
#include "app/serve/review.h"
#include "app/serve/wake.h"
#include "base/clock.h"
#include "base/map.h"
#include "collect/inbox.h"
#include "store/downloads.h"
#include "store/polling.h"
#include "store/serving.h"
#include "store/submissions.h"

#include <stdlib.h>

static const double TICK = 0.01, IDLE_TICK = 0.25, CLUSTER_TICK = 0.04, SURVEY_EVERY = 0.5,
                    PAUSE_AFTER_FAULT = 5, FRESH_START_AFTER = 600;
// Results that are merely behind are taken a few at a time, so that they never hold the loop up.
enum { REGRADES_PER_JOB = 4 };

typedef struct {
    ServedTask served;
    Arena arena;     // of `behind`
    Strings behind;  // students whose results are to be worked out again
    int64_t decided; // the task's decisions and picks as they were last gone through; -1 for never
    int64_t fetched; // the last fetch that was searched for a new answer
} Backlog;

typedef struct {
    Action *action;
    Store *store;
    CourseFiles loaded;
    VEC(Backlog) backlogs;
    Queue queue;
    Tickets tickets;
    TimedTurn timed_turn;
    Cluster *cluster;       // NULL to grade on this machine
    Buf trouble;            // with it, as last stored
    int64_t last_taken;     // all submissions up to this number have had a ticket
    int64_t foreign_writes; // as last seen
    bool needs_survey, has_worked, is_out_of_date;
    double next_survey, next_retry, began;
} Grader;

static void grader_dispose(Grader *grader) {
    if (grader->queue.scheduler.runner)
        queue_dispose(&grader->queue);
    VEC_EACH (ticket, &grader->tickets) {
        ticket_dispose(*ticket);
        free(*ticket);
    }
    cluster_free(grader->cluster);
    buf_dispose(&grader->trouble);
    VEC_EACH (backlog, &grader->backlogs) {
        arena_dispose(&backlog->served.arena);
        arena_dispose(&backlog->arena);
    }
    course_files_dispose(&grader->loaded);
}

static bool read_class(ServedTask *served, Store *store, const Task *task, Error *error) {
    arena_dispose(&served->arena);
    bool read = graded_task_read(&served->graded, &served->arena, store, task, error);
    served->graded.files_are_followed = true;
    return read;
}

// A task that cannot be planned holds no other up. Its submissions wait until it is mended.
static bool add_backlog(Grader *grader, const Task *task, Error *error) {
    Action *action = grader->action;
    DownloadPaths download;
    Backlog *backlog = VEC_ADD(action->arena, &grader->backlogs);
    backlog->decided = -1;
    backlog->served.cluster = grader->cluster;
    action->task = task;
    if (!read_class(&backlog->served, grader->store, task, error) ||
        !downloads_recall(&download, action->arena, grader->store, task->name, error))
        return false;
    VEC_EACH (member, &backlog->served.graded.class.members)
        member->repo = member->location;
    int64_t pass = backlog->served.graded.class.pass;
    if (download.path || !pass ||
        review_waiting_edit(action->arena, grader->store, task->name, pass))
        return true;
    if (!setup_plan(&backlog->served.plan, action, &backlog->served.graded.class, NULL, error) ||
        (grader->cluster && !cluster_add_task(grader->cluster, backlog->served.plan, error))) {
        notify(action->notices, "%s cannot be graded: %s", task->name, error_text(error));
        backlog->served.plan = NULL;
    }
    return true;
}

static Backlog *backlog_named(Grader *grader, const char *task) {
    VEC_EACH (backlog, &grader->backlogs)
        if (backlog->served.plan && string_equal(backlog->served.plan->task->name, task))
            return backlog;
    return NULL;
}

static void add_ticket(Grader *grader, Ticket *ticket) {
    ticket_begin(ticket);
    VEC_EACH (older, &grader->tickets) {
        const Submission *left = &(*older)->submission, *right = &ticket->submission;
        if (!left->id || !right->id || !submissions_share_owner(left, right))
            continue;
        // A trial does not put off the hand-in before it.
        if (left->is_trial || (!right->is_trial && string_equal(left->task, right->task)))
            (*older)->is_superseded = true;
    }
    *VEC_ADD(grader->action->arena, &grader->tickets) = ticket;
    queue_add(&grader->queue,
              (Asker){.step = ticket_step, .context = ticket, .rank = fairness_rank});
    grader->has_worked = true;
}

static bool has_ticket(const Grader *grader, int64_t number) {
    VEC_EACH (ticket, &grader->tickets)
        if ((*ticket)->submission.number == number)
            return true;
    return false;
}

static bool take_submission(Grader *grader, Backlog *backlog, const char *id, Error *error) {
    const GradedTask *graded = &backlog->served.graded;
    Inbox inbox = {grader->store, grader->action->runner.scratch[SCOPE_COURSE].path, graded->task,
                   &graded->class};
    Ticket *ticket = xalloc(sizeof *ticket);
    Submission *submission = &ticket->submission;
    ticket->served = &backlog->served;
    if (submissions_find(submission, &ticket->arena, grader->store, id, error) &&
        (submission->snapshot || submission->refusal ||
         inbox_unpack(submission, &ticket->arena, &inbox, error))) {
        add_ticket(grader, ticket);
        return true;
    }
    ticket_dispose(ticket);
    free(ticket);
    return false;
}

// One that cannot be unpacked now is tried again later, and holds no other up.
static bool take_submissions(Grader *grader, bool retries, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Submissions waiting;
    if (!submissions_unfinished(&waiting, &arena, grader->store, error))
        return false;
    VEC_EACH (submission, &waiting) {
        SCOPED(error_dispose) Error fault = {0};
        Backlog *backlog = backlog_named(grader, submission->task);
        bool is_new = submission->number > grader->last_taken;
        grader->last_taken = is_new ? submission->number : grader->last_taken;
        if (!backlog || !(is_new || (retries && !has_ticket(grader, submission->number))) ||
            take_submission(grader, backlog, submission->id, &fault))
            continue;
        store_roll_back(grader->store);
        notify(grader->action->notices, "submission %s is kept, and unpacked later: %s",
               submission->id, error_text(&fault));
        grader->next_retry = clock_seconds() + PAUSE_AFTER_FAULT;
    }
    return true;
}

static bool has_our_fault(const Result *result) {
    VEC_EACH (run, &result->runs)
        if (run->verdict == VERDICT_INTERNAL_ERROR)
            return true;
    return false;
}

// Only a whole grade tells whether a decision has put its result behind.
static bool add_outdated(Backlog *backlog, bool faults_too, Error *error) {
    const GradedTask *graded = &backlog->served.graded;
    VEC_EACH (member, &graded->class.members) {
        SCOPED(arena_dispose) Arena arena = {0};
        Grade grade;
        if (!graded_grade(&grade, &arena, graded, member, error))
            return false;
        if ((grade.outdated || (faults_too && has_our_fault(&grade.tests))) &&
            !strings_contain(&backlog->behind, member->id))
            strings_add(&backlog->arena, &backlog->behind, member->id);
    }
    return true;
}

static bool is_being_graded_by_hand(const Backlog *backlog, Arena *arena) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(fd_dispose) int lock = -1;
    return lock_try(
               &lock,
               setup_lock_path(arena, backlog->served.graded.store, backlog->served.graded.task),
               &ignored) == LOCK_BUSY;
}

static bool survey_backlog(Grader *grader, Backlog *backlog, Error *error) {
    const Task *task = backlog->served.plan->task;
    int64_t pass = backlog->served.graded.class.pass, decided;
    if (backlog->behind.count || is_being_graded_by_hand(backlog, &backlog->arena))
        return grader->needs_survey = true;
    arena_dispose(&backlog->arena);
    if (!polling_count_decisions(&decided, grader->store, task->name, error) ||
        !results_behind(&backlog->behind, &backlog->arena, grader->store, task->name, pass,
                        error) ||
        (decided != backlog->decided && !add_outdated(backlog, backlog->decided < 0, error)))
        return false;
    backlog->decided = decided;
    return true;
}

static bool is_in_hand(const Grader *grader, const Backlog *backlog, const char *student) {
    VEC_EACH (ticket, &grader->tickets)
        if ((*ticket)->served == &backlog->served && strings_contain(&(*ticket)->students, student))
            return true;
    return false;
}

static void take_regrades(Grader *grader) {
    size_t taken = 0, most = REGRADES_PER_JOB * (size_t)grader->action->runner.options.jobs;
    VEC_EACH (ticket, &grader->tickets)
        taken += !(*ticket)->submission.id && !(*ticket)->is_slow;
    VEC_EACH (backlog, &grader->backlogs) {
        while (backlog->behind.count && taken < most) {
            const char *student = backlog->behind.items[--backlog->behind.count];
            // That ticket may have chosen its work before the news came.
            if (is_in_hand(grader, backlog, student)) {
                grader->needs_survey = true;
                continue;
            }
            Ticket *ticket = xalloc(sizeof *ticket);
            ticket->served = &backlog->served;
            ticket->submission = (Submission){.task = backlog->served.plan->task->name,
                                              .student = arena_strdup(&ticket->arena, student)};
            add_ticket(grader, ticket);
            taken++;
        }
    }
}

// A `grade` begins a new one. If it has read other files than this process, this must start anew.
static bool follow_pass(Grader *grader, Backlog *backlog, Error *error) {
    const Task *task = backlog->served.graded.task;
    Hasher hasher = hasher_start();
    int64_t pass;
    if (!polling_last_pass(&pass, grader->store, task->name, error))
        return false;
    if (pass == backlog->served.graded.class.pass)
        return true;
    fingerprint_task(&hasher, task->course->root, task->name);
    Digest files = hasher_finish(&hasher);
    grader->is_out_of_date =
        grader->is_out_of_date || !backlog->served.plan ||
        !digest_equal(&files, &course_files_find(&grader->loaded, task->name)->files);
    return read_class(&backlog->served, grader->store, task, error);
}

static bool look_for_work(Grader *grader, Error *error) {
    int64_t writes;
    bool retries = grader->next_retry && clock_seconds() > grader->next_retry;
    if (!polling_foreign_writes(&writes, grader->store, error))
        return false;
    bool has_news = writes != grader->foreign_writes;
    grader->foreign_writes = writes;
    grader->needs_survey = grader->needs_survey || has_news;
    grader->next_retry = retries ? 0 : grader->next_retry;
    VEC_EACH (backlog, &grader->backlogs)
        if (has_news && (!follow_pass(grader, backlog, error) ||
                         (backlog->served.plan &&
                          !pushes_enter(&backlog->fetched, &backlog->served.graded, error))))
            return false;
    if ((has_news || retries) && !take_submissions(grader, retries, error))
        return false;
    if (grader->needs_survey && clock_seconds() > grader->next_survey) {
        grader->needs_survey = false;
        VEC_EACH (backlog, &grader->backlogs)
            if (backlog->served.plan && !survey_backlog(grader, backlog, error))
                return false;
        grader->next_survey = clock_seconds() + SURVEY_EVERY;
    }
    take_regrades(grader);
    return true;
}

static void drop_done(Grader *grader) {
    size_t kept = 0;
    VEC_EACH (ticket, &grader->tickets) {
        if ((*ticket)->is_done) {
            ticket_dispose(*ticket);
            free(*ticket);
        } else {
            grader->tickets.items[kept++] = *ticket;
        }
    }
    grader->tickets.count = kept;
}

static bool turn_cluster(Grader *grader, Error *error) {
    SCOPED(buf_dispose) Buf trouble = {0};
    if (!cluster_turn(grader->cluster, CLUSTER_TICK, error))
        return false;
    cluster_describe_trouble(&trouble, grader->cluster);
    if (string_equal(buf_text(&trouble), buf_text(&grader->trouble)))
        return true;
    buf_dispose(&grader->trouble);
    buf_add(&grader->trouble, buf_bytes(&trouble));
    return serving_set(grader->store, SERVING_CLUSTER, trouble.size ? buf_text(&trouble) : NULL,
                       error);
}

static bool may_start_afresh(const Grader *grader) {
    return grader->has_worked && !grader->tickets.count && !grader->needs_survey &&
           clock_seconds() > grader->began + FRESH_START_AFTER;
}

bool grader_run(Caller *caller, const RunOptions *options, ExecutorChoice executor, Error *error) {
    ACTION(action, caller);
    SCOPED(grader_dispose)
    Grader grader = {.action = &action,
                     .store = &action.runner.stores[SCOPE_COURSE],
                     .foreign_writes = -1,
                     .began = clock_seconds()};
    if (!course_files_load(&grader.loaded, caller->course, NULL, error))
        return false;
    action.course = grader.loaded.course;
    RunnerOptions own = {.keeps_grades = true, .may_emulate = action.course->emulate_gpus};
    if (!action_open_runner(&action, action.course, options, own, error) ||
        !serving_set(grader.store, SERVING_CLUSTER, NULL, error))
        return false;
    if (action_uses_cluster(action.course, executor))
        grader.cluster = cluster_new(&action.runner);
    VEC_EACH (entry, &grader.loaded.tasks)
        if (!add_backlog(&grader, entry->task, error))
            return false;
    queue_init(&grader.queue, &action.runner, NULL);
    grader.queue.scheduler.defers_commit = true;
    SCOPED(fd_dispose)
    int writes = wake_on_writes(path_join(action.arena, grader.store->folder, "state.db"));
    while (!may_start_afresh(&grader)) {
        wake_again(writes);
        if (!look_for_work(&grader, error))
            return false;
        if (grader.is_out_of_date)
            break;
        fairness_steer(&grader.queue.scheduler, &grader.tickets, &grader.timed_turn);
        bool is_idle = !grader.tickets.count && !grader.cluster;
        if (!queue_turn(&grader.queue, is_idle ? IDLE_TICK : TICK, error))
            return false;
        drop_done(&grader);
        if (grader.cluster && !turn_cluster(&grader, error))
            return false;
    }
    return true;
}
