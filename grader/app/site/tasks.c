// A student's tasks, and the page of one.
#include "app/site/submit.h"
#include "app/site/views.h"

#include "app/report/report.h"
#include "app/serve/own_run.h"
#include "base/clock.h"
#include "base/fs.h"
#include "base/text.h"
#include "base/units.h"
#include "pages/statement.h"
#include "store/submissions.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_HISTORY = 100, LARGEST_SHOWN = MIB };

static bool read_card(TaskCard *out, Seat *seat, Visit *visit, const char *name, Error *error) {
    Terms terms;
    if (!visit_task(&seat->graded, &seat->member, visit, name, error))
        return false;
    const Schedule *schedule = course_schedule(seat->graded.task->course, name);
    *out = (TaskCard){.task = seat->graded.task,
                      .opens = schedule->opens,
                      .due = schedule->due,
                      .closes = schedule->closes};
    if (!seat->member)
        return true;
    if (!present_terms(&terms, visit, &seat->graded, seat->member, error) ||
        !seat_read(seat, visit, error))
        return false;
    out->due = terms.due;
    out->closes = terms.closes;
    out->is_closed = terms.closes && clock_unix_time() > terms.closes;
    out->team = seat->member->team;
    out->has_work = seat->grade.receipt.snapshot || seat->grade.excused || seat->grade.earned > 0;
    out->view = student_view(visit->arena, &seat->grade, seat->secrecy, &seat->places, false);
    return true;
}

static int by_due_time(const void *left, const void *right) {
    const TaskCard *one = left, *other = right;
    int64_t first = one->due ? one->due : INT64_MAX, second = other->due ? other->due : INT64_MAX;
    return first != second ? (first > second) - (first < second)
                           : strcmp(one->task->name, other->task->name);
}

bool app_agenda(Agenda *out, Visit *visit, Error *error) {
    LOCK_FOR_READING(visit->store);
    const CourseFiles *loaded = &visit->shared->loaded;
    int late_days = loaded->course->policy.late_days;
    *out = (Agenda){.late_days = late_days, .late_days_left = late_days};
    VEC_EACH (entry, &loaded->tasks) {
        TaskCard card;
        Seat seat;
        if (read_card(&card, &seat, visit, entry->task->name, error)) {
            *VEC_ADD(visit->arena, &out->cards) = card;
            out->late_days_left -= card.view.grade.late_days_used;
        } else if (error->kind != ERROR_NOT_FOUND) {
            return false;
        }
    }
    if (out->cards.count)
        qsort(out->cards.items, out->cards.count, sizeof(TaskCard), by_due_time);
    return true;
}

static const char *text_of_file(Arena *arena, const char *path) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf bytes = {0};
    Buf text = {0};
    if (path && fs_read(&bytes, path, LARGEST_SHOWN, &ignored))
        text_decode(&text, buf_bytes(&bytes), CODE_PAGE_WINDOWS);
    return buf_finish(&text, arena);
}

static const char *starter_of(Arena *arena, const Task *task, const SubmitFile *file) {
    const char *path = task->starter ? task->starter->path : NULL;
    if (path && fs_is_folder(path))
        return text_of_file(arena, path_join(arena, path, file->name));
    return text_of_file(arena, file == task->submit.items ? path : NULL);
}

static void add_files(TaskDesk *desk, Arena *arena, const Seat *seat, const Submissions *history) {
    const Task *task = seat->graded.task;
    Excerpts sent = {0};
    VEC_EACH (submission, history)
        if (!sent.count)
            sent = submission_text(seat, arena, submission);
    VEC_EACH (wanted, &task->submit) {
        EditorFile file = {wanted->name, text_of_file(arena, wanted->head),
                           text_of_file(arena, wanted->foot), starter_of(arena, task, wanted)};
        VEC_EACH (own, &sent)
            if (string_equal(path_name(own->name), path_name(wanted->name)) ||
                (sent.count == 1 && task->submit.count == 1))
                file.text = arena_copy(arena, own->text.size ? own->text.data : "", own->text.size);
        *VEC_ADD(arena, &desk->files) = file;
    }
}

static bool has_public_times(const Task *task, bool released) {
    VEC_EACH (run, &task->runs)
        if (run->speed && !run->result_only && (!run->hidden || released))
            return true;
    return false;
}

static bool add_statement_to(TaskDesk *desk, Arena *arena, const Task *task, Error *error) {
    SCOPED(html_dispose) Html statement = {0};
    bool read = statement_read(
        &statement, arena_format(arena, "%s/scaffolds/%s", task->course->root, task->name), error);
    desk->statement = buf_finish(&statement.markup, arena);
    return read;
}

bool app_task_desk(TaskDesk *out, Visit *visit, const char *name, Error *error) {
    Submissions history = {0};
    Seat seat;
    *out = (TaskDesk){0};
    if (!read_card(&out->card, &seat, visit, name, error))
        return false;
    const Task *task = seat.graded.task;
    if (!add_statement_to(out, visit->arena, task, error) ||
        (seat.member &&
         (!allowances_read(out->allowances, visit, task, seat.member, clock_unix_time(), error) ||
          !submissions_of(&history, visit->arena, visit->store, name, seat.member->id,
                          seat.member->team, LONGEST_HISTORY, error))))
        return false;
    out->takes_trials = task_has_visible_run(task);
    out->takes_own_runs = own_run_model(task);
    out->most_ranks = own_run_most_ranks(task);
    out->has_leaderboard = has_public_times(task, seat.member && seat.secrecy.released);
    add_files(out, visit->arena, &seat, &history);
    bool one_counts = false;
    VEC_EACH (submission, &history) {
        SubmissionView *view = VEC_ADD(visit->arena, &out->history);
        *view = seat_view(&seat, visit->arena, submission, !one_counts);
        one_counts = one_counts || view->counts;
    }
    return true;
}

bool app_leaderboard(Buf *out, Visit *visit, const char *task, Error *error) {
    GradedTask graded;
    const Member *member;
    return visit_task(&graded, &member, visit, task, error) &&
           report_render_leaderboard(out, &graded, error);
}
