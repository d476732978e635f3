// Marking at the server: who may, and what the marking view shows.
#include "app/marking/alike.h"
#include "app/marking/pile.h"
#include "app/report/report.h"
#include "app/site/views.h"
#include "app/site_staff.h"
#include "base/units.h"
#include "pages/mistake.h"
#include "store/decisions.h"

// A member of staff at one task. It must not move.
typedef struct {
    Visit *visit;
    Caller caller;
    Action action;
    DecisionOptions options;
    Deciding deciding;
    Decided decided;
    Pile pile;
    const PileEntry *entry; // the hand-in, once one is opened
} Marker;

// What was begun and not recorded must not hold the database while the page is made.
static void marker_dispose(Marker *marker) {
    store_roll_back(marker->visit->store);
}

#define MARKER(name, of) SCOPED(marker_dispose) Marker name = {.visit = (of)}

static bool open_task(Marker *marker, const char *task, Error *error) {
    Visit *visit = marker->visit;
    GradedTask *graded = &marker->deciding.graded;
    const Member *nobody;
    if (!visit_require(visit, AS_ASSISTANT, error) ||
        !visit_task(graded, &nobody, visit, task, error))
        return false;
    marker->caller = (Caller){.arena = visit->arena, .name = visit->person.id};
    marker->action = action_begin(&marker->caller);
    marker->action.task = graded->task;
    marker->action.course = graded->task->course;
    marker->options.task = task;
    marker->deciding.action = &marker->action;
    marker->deciding.options = &marker->options;
    marker->deciding.skips_effects = true;
    return pile_make(&marker->pile, visit->arena, graded, error);
}

static bool open_hand_in(Marker *marker, HandInKey hand_in, Error *error) {
    if (!open_task(marker, hand_in.task, error))
        return false;
    VEC_EACH (entry, &marker->pile.entries)
        if (string_equal(entry->key, hand_in.key))
            marker->entry = entry;
    return (marker->entry || fail_not_found(error, "this task has no such hand-in")) &&
           staff_require_student(marker->visit, hand_in.task, marker->entry->member->id, error);
}

static bool is_to_mark(bool *out, const Marker *marker, const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *task = marker->options.task;
    const GradedWork *work = NULL;
    Basis basis;
    if (!staff_may_act_for(out, marker->visit, task, member->id, error) ||
        (*out &&
         !results_last(&work, &basis, &arena, marker->visit->store, task, member->id, error)))
        return false;
    *out = work && receipt_graded_snapshot(&work->receipt);
    return true;
}

static bool find_neighbour(const char **out, const Marker *marker, int step, Error *error) {
    LOCK_FOR_READING(marker->visit->store);
    const Pile *pile = &marker->pile;
    bool found = false;
    for (size_t i = (size_t)(marker->entry - pile->entries.items + step);
         i < pile->entries.count && !found; i += (size_t)step) {
        if (!is_to_mark(&found, marker, pile->entries.items[i].member, error))
            return false;
        *out = found ? pile->entries.items[i].key : NULL;
    }
    return true;
}

bool app_next_to_mark(const char **out, Visit *visit, HandInKey after, Error *error) {
    MARKER(marker, visit);
    *out = NULL;
    if (!open_hand_in(&marker, after, error))
        return false;
    size_t count = marker.pile.entries.count;
    size_t start = (size_t)(marker.entry - marker.pile.entries.items);
    for (size_t i = 1; i < count && !*out; i++) {
        SCOPED(arena_dispose) Arena arena = {0};
        const PileEntry *entry = &marker.pile.entries.items[(start + i) % count];
        Grade grade;
        bool is_own;
        if (!is_to_mark(&is_own, &marker, entry->member, error) ||
            (is_own &&
             !graded_grade(&grade, &arena, &marker.deciding.graded, entry->member, error)))
            return false;
        if (is_own && marking_state_of(&grade) != MARKING_DONE)
            *out = entry->key;
    }
    return true;
}

static bool add_marks(MarkingView *view, const Marker *marker, Error *error) {
    Arena *arena = marker->visit->arena;
    Terms terms;
    if (!graded_terms(&terms, arena, &marker->deciding.graded, marker->entry->member->id, error))
        return false;
    VEC_EACH (item, &terms.policy.rubric) {
        ItemMark *mark = VEC_ADD(arena, &view->marks);
        *mark =
            (ItemMark){item->name, item->points, 0, terms_last(&terms, DECISION_MARK, item->name)};
        VEC_EACH (comment, &view->grade.comments)
            if (!comment->is_repeat && string_equal(comment->item, item->name))
                mark->deducted += comment->points;
    }
    return true;
}

static bool open_snapshot(Snapshot *out, const Marker *marker, const Receipt *receipt,
                          Error *error) {
    Digest id;
    *out = (Snapshot){0};
    return !digest_parse(&id, receipt_graded_snapshot(receipt)) ||
           snapshot_open(out, marker->visit->arena, marker->visit->store->objects, &id, error);
}

// Notes and holds can name the student, their repository or their partner.
static Grade without_names(Arena *arena, const Seat *seat) {
    Grade grade = seat->grade;
    grade.id = grade.name = "";
    grade.team = NULL;
    grade.notes = (Notes){0};
    grade.holds = (Holds){0};
    VEC_EACH (hold, &seat->grade.holds)
        *VEC_ADD(arena, &grade.holds) = (Hold){
            hold->kind, hold->kind == HOLD_DEDUCTION ? hold->text : hold_kind_summary(hold->kind),
            "", 0};
    return grade;
}

static bool add_work(MarkingView *view, Html *code, Html *results, Seat *seat, Arena *arena,
                     Error *error) {
    SCOPED(task_report_dispose) TaskReport task_report = {0};
    SCOPED(student_report_dispose) StudentReport report = {0};
    StudentView seen = student_view(arena, &seat->grade, seat->secrecy, &seat->places, false);
    if (!report_open_for_site(&task_report, &seat->graded, error) ||
        !student_report_open(&report, &task_report, seat->member, &seat->grade, &seen, error))
        return false;
    if (!view->grade.tests.ran)
        view->grade.tests.message = seen.grade.tests.message;
    marking_sections_write(code, results, &report, &view->grade);
    FailedRuns runs = mistake_runs(arena, &seat->grade.tests);
    VEC_EACH (failed, &runs) {
        Mistake mistake = mistake_of(arena, &failed->run, &report.sources);
        *VEC_ADD(arena, &view->failures) =
            (Failure){failed->index, failed->run.verdict, mistake.summary, mistake.where};
    }
    return true;
}

bool app_marking_view(MarkingView *out, Html *code, Html *results, Visit *visit, HandInKey hand_in,
                      Error *error) {
    MARKER(marker, visit);
    Snapshot snapshot;
    if (!open_hand_in(&marker, hand_in, error))
        return false;
    Seat seat = {.graded = marker.deciding.graded, .member = marker.entry->member};
    seat.graded.in_full = true;
    if (!seat_read(&seat, visit, error) ||
        !open_snapshot(&snapshot, &marker, &seat.grade.receipt, error))
        return false;
    *out = (MarkingView){.who = pile_name(&marker.pile, seat.member),
                         .version = version_of(&seat.grade.receipt),
                         .grade = without_names(visit->arena, &seat),
                         .state = marking_state_of(&seat.grade)};
    VEC_EACH (entry, &snapshot.entries)
        if (entry->kind == ENTRY_FILE)
            *VEC_ADD(visit->arena, &out->files) = entry->path;
    return add_marks(out, &marker, error) &&
           read_deductions(&out->deductions, visit->arena, &seat.graded, error) &&
           find_neighbour(&out->previous, &marker, -1, error) &&
           find_neighbour(&out->next, &marker, 1, error) &&
           add_work(out, code, results, &seat, visit->arena, error);
}

static bool read_grade(Grade *out, const Marker *marker, Error *error) {
    return graded_grade(out, marker->visit->arena, &marker->deciding.graded, marker->entry->member,
                        error);
}

bool app_handed_in_file(Buf *out, Visit *visit, HandInKey hand_in, const char *path, Error *error) {
    MARKER(marker, visit);
    Grade grade;
    Snapshot snapshot;
    if (!open_hand_in(&marker, hand_in, error) || !read_grade(&grade, &marker, error) ||
        !open_snapshot(&snapshot, &marker, &grade.receipt, error))
        return false;
    const SnapshotEntry *entry = snapshot.entries.count ? snapshot_find(&snapshot, path) : NULL;
    if (!entry || entry->kind != ENTRY_FILE)
        return fail_not_found(error, "the hand-in has no such file");
    return snapshot_read(out, &snapshot, entry, error);
}

bool app_site_marking_progress(MarkingProgress *out, Visit *visit, const char *task, Error *error) {
    MARKER(marker, visit);
    return open_task(&marker, task, error) && pile_progress(out, &marker.pile, visit, error);
}

bool app_site_comment(Visit *visit, HandInKey hand_in, const CommentOptions *comment,
                      Error *error) {
    MARKER(marker, visit);
    return open_hand_in(&marker, hand_in, error) && store_begin(visit->store, error) &&
           comment_on(&marker.decided, &marker.deciding, marker.entry->member, comment, error);
}

// One that another marker has just removed is gone, as was asked.
bool app_site_remove_comment(Visit *visit, HandInKey hand_in, const char *number, Error *error) {
    MARKER(marker, visit);
    Terms terms;
    if (!open_hand_in(&marker, hand_in, error) || !store_begin(visit->store, error) ||
        !graded_terms(&terms, visit->arena, &marker.deciding.graded, marker.entry->member->id,
                      error))
        return false;
    VEC_EACH (decision, &terms.decisions)
        if (decision->kind == DECISION_COMMENT && decision->number == number_in(number))
            deciding_queue(&marker.deciding, (Decision){.student = decision->student,
                                                        .reason = "removed while marking",
                                                        .kind = DECISION_UNDO,
                                                        .undoes = decision->number});
    return deciding_record(&marker.decided, &marker.deciding, error);
}

bool app_site_mark(Visit *visit, HandInKey hand_in, const char *version, const GivenMarks *marks,
                   Error *error) {
    MARKER(marker, visit);
    Grade grade;
    // The first reading surveys the class, which is not done under the lock.
    return open_hand_in(&marker, hand_in, error) && read_grade(&grade, &marker, error) &&
           store_begin(visit->store, error) &&
           mark_from_form(&marker.decided, &marker.deciding, marker.entry->member, version, marks,
                          error);
}

static Strings rubric_items(const Marker *marker) {
    Strings items = {0};
    VEC_EACH (item, &marker->deciding.graded.policy.rubric)
        *VEC_ADD(marker->visit->arena, &items) = item->name;
    return items;
}

// `own` has the group's hand-ins that are not `spared`.
static bool read_group(AlikeGroup *out, Alikes *own, const Marker *marker, const char *run,
                       const Strings *spared, Error *error) {
    Arena *arena = marker->visit->arena;
    Hasher version = hasher_start();
    Alikes all;
    *out = (AlikeGroup){.items = rubric_items(marker)};
    if (!number_in(run))
        return fail_not_found(error, "there is no such run");
    if (!alike_find(&all, &out->failure, arena, &marker->deciding.graded, marker->entry->member,
                    (size_t)number_in(run) - 1, error))
        return false;
    VEC_EACH (entry, &marker->pile.entries) {
        const Alike *alike = NULL;
        bool is_own = false;
        VEC_EACH (each, &all)
            alike = each->member == entry->member ? each : alike;
        if (alike && !staff_may_act_for(&is_own, marker->visit, marker->options.task,
                                        entry->member->id, error))
            return false;
        out->others += alike && !is_own;
        if (!is_own)
            continue;
        *VEC_ADD(arena, &out->hand_ins) =
            (AlikeHandIn){pile_name(&marker->pile, entry->member), alike->place, alike->quote};
        hasher_add_text(&version, entry->key);
        hasher_add_text(&version, version_of(&alike->receipt));
        if (!strings_contain(spared, entry->key))
            *VEC_ADD(arena, own) = *alike;
    }
    Digest digest = hasher_finish(&version);
    out->version = arena_strdup(arena, digest.hex);
    return true;
}

bool app_alike_group(AlikeGroup *out, Visit *visit, HandInKey hand_in, const char *run,
                     Error *error) {
    MARKER(marker, visit);
    return open_hand_in(&marker, hand_in, error) &&
           read_group(out, &(Alikes){0}, &marker, run, &(Strings){0}, error) &&
           read_deductions(&out->deductions, visit->arena, &marker.deciding.graded, error);
}

bool app_site_comment_on_alike(Visit *visit, HandInKey hand_in, const char *run,
                               const CommentOptions *comment, const Strings *spared, Error *error) {
    MARKER(marker, visit);
    AlikeGroup group;
    Alikes own = {0};
    if (!open_hand_in(&marker, hand_in, error) ||
        !read_group(&group, &own, &marker, run, spared, error))
        return false;
    if (!string_equal(group.version, comment->version))
        return fail_input(error, "the group has changed since this page was opened, so nothing "
                                 "was recorded; look at it again");
    return store_begin(visit->store, error) &&
           alike_comment(&marker.decided, &marker.deciding, &own, comment, error);
}

bool app_site_deductions(DeductionList *out, Visit *visit, const char *task, Error *error) {
    MARKER(marker, visit);
    if (!open_task(&marker, task, error))
        return false;
    out->items = rubric_items(&marker);
    return read_used_deductions(&out->deductions, visit->arena, &marker.deciding.graded, error);
}

static bool check_may_change(const Marker *marker, const UsedDeduction *used, const char *edit,
                             Error *error) {
    VEC_EACH (student, &used->students) {
        bool may;
        if (!staff_may_act_for(&may, marker->visit, marker->options.task, *student, error))
            return false;
        if (!may)
            return fail_forbidden(error, "students who are not yours have this deduction too, so "
                                         "only an instructor can change it");
    }
    if (used->deduction.edit != number_in(edit))
        return fail_input(error,
                          "%s has changed this deduction since the page was opened, so nothing was "
                          "recorded; look at it as it is now",
                          used->deduction.by);
    return visit_check_reason(marker->options.reason, error);
}

static bool queue_withdrawal(Marker *marker, int64_t number, Error *error) {
    Decisions all;
    if (!decisions_of(&all, marker->visit->arena, marker->visit->store, marker->options.task, NULL,
                      error))
        return false;
    VEC_EACH (decision, &all)
        if (decision->batch == number && !decision->undone)
            deciding_queue(&marker->deciding, (Decision){.student = decision->student,
                                                         .kind = DECISION_UNDO,
                                                         .undoes = decision->number});
    return true;
}

bool app_site_change_deduction(Visit *visit, const DeductionChange *change, Error *error) {
    MARKER(marker, visit);
    UsedDeductions all;
    const UsedDeduction *used = NULL;
    marker.options.reason = change->reason;
    if (!open_task(&marker, change->task, error) || !store_begin(visit->store, error) ||
        ((change->number || !change->wording) &&
         (!read_used_deductions(&all, visit->arena, &marker.deciding.graded, error) ||
          !find_deduction(&used, &all, change->number ? change->number : "", error) ||
          !check_may_change(&marker, used, change->edit, error))))
        return false;
    return (change->wording ? queue_deduction(&marker.deciding, used ? &used->deduction : NULL,
                                              change->wording, error)
                            : queue_withdrawal(&marker, used->deduction.number, error)) &&
           deciding_record(&marker.decided, &marker.deciding, error);
}
