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
#include "store/releases.h"
#include "store/submissions.h"

#include <stdlib.h>
#include <string.h>

enum { SEARCHED_FOR_TEXT = 5, LARGEST_SHOWN = MIB };

static bool has_public_times(const Task *task, bool released) {
    VEC_EACH (run, &task->runs)
        if (run_is_timed(run) && !run->result_only && (!run->hidden || released))
            return true;
    return false;
}

// Work that could not be fetched, or lies under another name, is not nothing.
static bool may_have_work(const Seat *seat) {
    const Grade *grade = &seat->grade;
    bool has_repository = seat->member->location && seat->member->location[0];
    VEC_EACH (hold, &grade->holds)
        if (!hold_is_unfinished(hold->kind) || (hold->kind == HOLD_UNJUDGED && has_repository))
            return true;
    return grade->receipt.snapshot || grade->excused || grade->earned > 0;
}

static bool add_own_part(TaskCard *card, const Seat *seat, Visit *visit, Error *error) {
    const Member *member = seat->member;
    Uses uses;
    if (!submissions_uses(&uses, visit->arena, visit->store, card->task->name, member->id,
                          member->team, error))
        return false;
    VEC_EACH (use, &uses)
        card->is_waiting = card->is_waiting || !(use->is_trial || use->is_done);
    card->team = member->team;
    VEC_EACH (other, &seat->graded.class.members)
        if (member->team && other != member && string_equal(other->team, member->team))
            strings_add(visit->arena, &card->teammates, member_called(other));
    card->has_work = may_have_work(seat);
    card->view = student_view(visit->arena, &seat->grade, seat->secrecy, &seat->places, false);
    return true;
}

static bool read_card(TaskCard *out, Seat *seat, Visit *visit, const char *name, Error *error) {
    Terms terms;
    if (!visit_task(&seat->graded, &seat->member, visit, name, error))
        return false;
    const Schedule *schedule = course_schedule(seat->graded.task->course, name);
    const Task *task = seat->graded.task;
    Policy policy = course_policy(task->course, name);
    int64_t released;
    if (!releases_time(&released, visit->store, name, NULL, error))
        return false;
    *out = (TaskCard){.task = task,
                      .max_score = task->max_score + policy_rubric_points(&policy),
                      .has_leaderboard = has_public_times(task, released != 0),
                      .best_counts = policy.best_attempt,
                      .opens = schedule->opens,
                      .due = schedule->due,
                      .closes = schedule->closes};
    if (!seat->member)
        return true;
    if (!present_terms(&terms, visit, &seat->graded, seat->member, error) ||
        !seat_read(seat, visit, error))
        return false;
    out->opens = course_opening(task->course, name, seat->member->section);
    out->due = terms.due;
    out->closes = terms.closes;
    out->is_closed = terms.closes && clock_unix_time() > terms.closes;
    return add_own_part(out, seat, visit, error);
}

bool app_task_card(TaskCard *out, Visit *visit, const char *task, Error *error) {
    LOCK_FOR_READING(visit->store);
    Seat seat;
    return read_card(out, &seat, visit, task, error);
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

static const char *text_of_bytes(Arena *arena, Bytes bytes) {
    Buf text = {0};
    text_decode(&text, bytes, CODE_PAGE_WINDOWS);
    text_normalize_line_ends(&text);
    return buf_finish(&text, arena);
}

static const char *text_of_file(Arena *arena, const char *path) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf bytes = {0};
    if (path && fs_read(&bytes, path, LARGEST_SHOWN, &ignored))
        return text_of_bytes(arena, buf_bytes(&bytes));
    return "";
}

static const char *starter_of(Arena *arena, const Task *task, const SubmitFile *file) {
    const char *path = task->starter ? task->starter->path : NULL;
    if (path && fs_is_folder(path))
        return text_of_file(arena, path_join(arena, path, file->name));
    return text_of_file(arena, file == task->submit.items ? path : NULL);
}

static EditorFile *file_named(TaskDesk *desk, Arena *arena, const char *name) {
    VEC_EACH (file, &desk->files)
        if (string_equal(name, file->name))
            return file;
    EditorFile *further = VEC_ADD(arena, &desk->files);
    *further = (EditorFile){name, "", "", "", ""};
    return further;
}

// What has its proper name comes back as it was typed, even if it was refused for an edited head.
static bool take_as_typed(TaskDesk *desk, Arena *arena, const Seat *seat, const Submission *sent) {
    SCOPED(error_dispose) Error ignored = {0};
    Snapshot snapshot;
    Digest id;
    bool took = false;
    if (!digest_parse(&id, sent->snapshot) ||
        !snapshot_open(&snapshot, arena, seat->graded.store->objects, &id, &ignored))
        return false;
    VEC_EACH (file, &desk->files) {
        const SnapshotEntry *entry = snapshot_find(&snapshot, file->name);
        if (entry && entry->kind == ENTRY_FILE && entry->size <= LARGEST_SHOWN) {
            file->text = text_of_file(arena, snapshot_object_path(arena, &snapshot, entry));
            took = true;
        }
    }
    return took;
}

static bool take_text(TaskDesk *desk, Arena *arena, const Seat *seat, const Submission *sent) {
    Excerpts own = submission_text(seat, arena, sent);
    VEC_EACH (file, &own)
        file_named(desk, arena, file->name)->text = text_of_bytes(arena, file->text);
    return (!sent->was_pushed && take_as_typed(desk, arena, seat, sent)) || own.count;
}

static void add_files(TaskDesk *desk, Arena *arena, const Seat *seat, const Submissions *history) {
    const Task *task = seat->graded.task;
    if (!splice_takes_only_text(task))
        return;
    VEC_EACH (wanted, &task->submit) {
        const char *starter = starter_of(arena, task, wanted);
        *VEC_ADD(arena, &desk->files) =
            (EditorFile){wanted->name, text_of_file(arena, wanted->head),
                         text_of_file(arena, wanted->foot), starter, starter};
    }
    VEC_EACH (sent, history)
        if (take_text(desk, arena, seat, sent))
            return;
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
                          seat.member->team, SEARCHED_FOR_TEXT, error))))
        return false;
    out->takes_trials = task_has_visible_run(task);
    out->takes_own_runs = own_run_model(task);
    out->most_ranks = own_run_most_ranks(task);
    out->newest = history.count ? history.items[0].id : NULL;
    add_files(out, visit->arena, &seat, &history);
    return true;
}

bool app_leaderboard(Html *out, const char **alias, Visit *visit, const char *task, Error *error) {
    GradedTask graded;
    const Member *member;
    return visit_task(&graded, &member, visit, task, error) &&
           report_add_leaderboard(out, alias, visit->arena, &graded, member, error);
}
