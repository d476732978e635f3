#include "app/site/views.h"

#include "app/report/report.h"
#include "author/line_diff.h"
#include "store/submissions.h"

enum { MOST_CHANGED_LINES = 2000, FARTHEST_BACK = LONGEST_HISTORY };

bool seat_read(Seat *seat, Visit *visit, Error *error) {
    seat->places = graded_places(&seat->graded, seat->member);
    return graded_secrecy(&seat->secrecy, &seat->graded, seat->member, error) &&
           graded_grade(&seat->grade, visit->arena, &seat->graded, seat->member, error);
}

static bool counts(const Seat *seat, const Submission *submission) {
    return !submission->is_trial && submission->state == SUBMISSION_DONE && !seat->grade.outdated &&
           string_equal(submission->snapshot, seat->grade.receipt.snapshot);
}

// What does not count has the tests' points alone.
static Grade grade_of_submission(Arena *arena, const Seat *seat, const Submission *submission) {
    if (counts(seat, submission))
        return seat->grade;
    Grade grade = grade_of_trial(submission->result);
    grade.kind = submission->is_trial ? GRADE_OF_TRIAL : GRADE_OF_TASK;
    grade.id = seat->member->id;
    grade.name = seat->member->name;
    grade.team = submission->team;
    grade.complete = grade.complete && submission->state == SUBMISSION_DONE;
    grade.receipt =
        (Receipt){.snapshot = submission->snapshot,
                  .commit = submission->commit,
                  .was_sent = !submission->was_pushed,
                  .first_seen = submission->received,
                  .handed_in = submission->was_pushed ? 0 : submission->received,
                  .dated = true,
                  .dated_by = submission->was_pushed ? DATED_BY_SIGHT : DATED_BY_SERVER};
    VEC_EACH (comment, &seat->grade.comments)
        if (!submission->is_trial && string_equal(comment->snapshot, submission->snapshot))
            *VEC_ADD(arena, &grade.comments) = *comment;
    VEC_EACH (comment, &grade.comments)
        comment->is_earlier = false;
    // The points of an earlier hand-in would stand in for the score that is held.
    if (!submission->is_trial && !seat->grade.outdated && !seat->grade.complete &&
        submission->state == SUBMISSION_DONE) {
        grade.holds = seat->grade.holds;
        grade.complete = false;
    }
    return grade;
}

const char *member_called(const Member *member) {
    return member->name[0] ? member->name : member->id;
}

static size_t runs_when_done(const Task *task, const Submission *submission) {
    size_t count = 0;
    VEC_EACH (run, &task->runs)
        count += !run->hidden || !submission->is_trial;
    return own_run_is_set(&submission->own_run) ? 1 : count;
}

SubmissionView seat_view(const Seat *seat, Arena *arena, const Submission *submission,
                         bool may_count) {
    const Member *sender = class_member(&seat->graded.class, submission->student);
    SubmissionView view = {.submission = *submission,
                           .counts = may_count && counts(seat, submission),
                           .is_decided = !seat->grade.outdated,
                           .sender = sender ? member_called(sender) : submission->student,
                           .runs = runs_when_done(seat->graded.task, submission),
                           .has_view = submission->result != NULL};
    view.submission.result = NULL;
    if (view.has_view) {
        Grade grade = grade_of_submission(arena, seat, submission);
        view.view = student_view(arena, &grade, seat->secrecy, &seat->places, false);
    }
    return view;
}

static bool find_submission(Submission *out, Seat *seat, Visit *visit, const char *id,
                            Error *error) {
    if (!visit_require(visit, AS_STUDENT, error) ||
        !submissions_find(out, visit->arena, visit->store, id, error))
        return false;
    bool is_there = out->id && visit_task(&seat->graded, &seat->member, visit, out->task, error);
    if (!is_there && out->id && error->kind == ERROR_SYSTEM)
        return false;
    if (is_there && !seat->member && !visit_hides_names(visit, out->task))
        seat->member = class_member(&seat->graded.class, out->student);
    if (!is_there || !seat->member ||
        !(string_equal(out->student, seat->member->id) ||
          string_equal(out->team, seat->member->team)))
        return fail_not_found(error, "there is no such submission of yours");
    return true;
}

bool app_submission(SubmissionView *out, Visit *visit, const char *id, Error *error) {
    LOCK_FOR_READING(visit->store);
    Submission submission;
    Seat seat;
    if (!find_submission(&submission, &seat, visit, id, error) || !seat_read(&seat, visit, error))
        return false;
    *out = seat_view(&seat, visit->arena, &submission, true);
    return true;
}

bool app_history(SubmissionViews *out, Visit *visit, const char *task, Error *error) {
    LOCK_FOR_READING(visit->store);
    Submissions history;
    Seat seat;
    bool one_counts = false;
    *out = (SubmissionViews){0};
    if (!visit_task(&seat.graded, &seat.member, visit, task, error) ||
        !(seat.member || fail_forbidden(error, "staff have no history; see the class's page")) ||
        !seat_read(&seat, visit, error) ||
        !submissions_of(&history, visit->arena, visit->store, task, seat.member->id,
                        seat.member->team, LONGEST_HISTORY, error))
        return false;
    VEC_EACH (submission, &history) {
        SubmissionView *view = VEC_ADD(visit->arena, out);
        *view = seat_view(&seat, visit->arena, submission, !one_counts);
        one_counts = one_counts || view->counts;
    }
    return true;
}

bool seat_add_detail(Html *out, Seat *seat, Arena *arena, const Grade *grade, Extent extent,
                     PageReader reader, Error *error) {
    SCOPED(task_report_dispose) TaskReport task_report = {0};
    SCOPED(student_report_dispose) StudentReport report = {0};
    StudentView view = student_view(arena, grade, seat->secrecy, &seat->places, false);
    if (!report_open_for_site(&task_report, &seat->graded, error))
        return false;
    task_report.of_own_run = extent == SHOW_OUTPUT;
    if (!student_report_open(&report, &task_report, seat->member, grade, &view, error))
        return false;
    if (reader == FOR_STAFF)
        staff_sections_write(out, &report, grade);
    else
        student_sections_write(out, &report, &view, extent);
    return true;
}

static Extent extent_of(const SubmissionView *view) {
    return own_run_is_set(&view->submission.own_run)   ? SHOW_OUTPUT
           : view->submission.state != SUBMISSION_DONE ? SHOW_RUNS
           : view->counts                              ? SHOW_GRADE
                                                       : SHOW_TESTS;
}

bool app_submission_detail(SubmissionView *out, Html *sections, Visit *visit, const char *id,
                           Error *error) {
    Submission submission;
    Seat seat;
    if (!find_submission(&submission, &seat, visit, id, error))
        return false;
    seat.graded.in_full = true;
    if (!seat_read(&seat, visit, error))
        return false;
    *out = seat_view(&seat, visit->arena, &submission, true);
    if (!submission.result)
        return true;
    Grade grade = grade_of_submission(visit->arena, &seat, &submission);
    return seat_add_detail(sections, &seat, visit->arena, &grade, extent_of(out), FOR_STUDENT,
                           error);
}

bool app_grade_detail(Html *out, Visit *visit, const char *task, Error *error) {
    Seat seat;
    if (!visit_task(&seat.graded, &seat.member, visit, task, error))
        return false;
    seat.graded.in_full = true;
    return (seat.member || fail_forbidden(error, "staff have no grade; see the class's page")) &&
           seat_read(&seat, visit, error) &&
           seat_add_detail(out, &seat, visit->arena, &seat.grade, SHOW_GRADE, FOR_STUDENT, error);
}

Excerpts submission_text(const Seat *seat, Arena *arena, const Submission *submission) {
    SCOPED(error_dispose) Error ignored = {0};
    Excerpts text = {0};
    Snapshot snapshot;
    Digest id;
    bool read =
        digest_parse(&id, submission->snapshot) &&
        snapshot_open(&snapshot, arena, seat->graded.store->objects, &id, &ignored) &&
        splice_own_text(&text, arena, seat->graded.task, &snapshot, submission->within, &ignored);
    return read ? text : (Excerpts){0};
}

static Bytes text_named(const Excerpts *files, const char *name) {
    VEC_EACH (file, files)
        if (string_equal(file->name, name))
            return file->text;
    return (Bytes){0};
}

static void add_changes(FileChanges *out, Arena *arena, const Excerpts *files,
                        const Excerpts *before, const Excerpts *after) {
    VEC_EACH (file, files) {
        Buf lines = {0};
        if (files == before && text_named(after, file->name).data)
            continue;
        line_diff_write(&lines, text_named(before, file->name), text_named(after, file->name),
                        false, MOST_CHANGED_LINES);
        if (lines.size)
            *VEC_ADD(arena, out) = (FileChange){file->name, buf_finish(&lines, arena)};
    }
}

bool app_submission_changes(FileChanges *out, Submission *earlier, Visit *visit, const char *id,
                            Error *error) {
    Submission submission;
    Submissions history;
    Seat seat;
    *out = (FileChanges){0};
    *earlier = (Submission){0};
    if (!find_submission(&submission, &seat, visit, id, error) ||
        !submissions_of(&history, visit->arena, visit->store, submission.task, seat.member->id,
                        seat.member->team, FARTHEST_BACK, error))
        return false;
    VEC_EACH (other, &history)
        if (!earlier->id && other->number < submission.number && other->snapshot &&
            (submission.is_trial || !other->is_trial))
            *earlier = *other;
    earlier->result = NULL;
    if (!earlier->id || !submission.snapshot)
        return true;
    Excerpts before = submission_text(&seat, visit->arena, earlier),
             after = submission_text(&seat, visit->arena, &submission);
    add_changes(out, visit->arena, &after, &before, &after);
    add_changes(out, visit->arena, &before, &before, &after);
    return true;
}
