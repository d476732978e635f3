#include "app/marking/commenting.h"

#include "base/text.h"
#include "base/units.h"
#include "grades/comments.h"
#include "pages/place.h"
#include "store/decisions.h"

#include <string.h>

enum { LONGEST_TEXT = 4000, MOST_COMMENTS = 500, MOST_DEDUCTIONS = 500 };

const char *version_of(const Receipt *receipt) {
    const char *snapshot = receipt_graded_snapshot(receipt);
    return receipt->work ? receipt->work : snapshot ? snapshot : "";
}

bool check_version(const Receipt *receipt, const char *seen, Error *error) {
    return !seen || string_equal(seen, version_of(receipt)) ||
           fail_input(error, "newer work has come since this page was opened, so nothing was "
                             "recorded; look at the code as it is now");
}

bool read_own_text(Excerpts *out, Arena *arena, const GradedTask *graded, const Member *member,
                   const Receipt *receipt, Error *error) {
    Digest id;
    Snapshot snapshot;
    *out = (Excerpts){0};
    return !digest_parse(&id, receipt_graded_snapshot(receipt)) ||
           (snapshot_open(&snapshot, arena, graded->store->objects, &id, error) &&
            splice_own_text(out, arena, graded->task, &snapshot, member_within(member, receipt),
                            error));
}

int64_t number_in(const char *text) {
    int64_t number;
    return text && parse_integer(&number, text + (text[0] == '#')) && number > 0 ? number : 0;
}

bool read_deductions(Deductions *out, Arena *arena, const GradedTask *graded, Error *error) {
    Decisions decisions;
    if (!decisions_of(&decisions, arena, graded->store, graded->task->name, NO_STUDENT, error))
        return false;
    *out = deductions_of(arena, &decisions);
    return true;
}

bool read_used_deductions(UsedDeductions *out, Arena *arena, const GradedTask *graded,
                          Error *error) {
    Decisions all;
    *out = (UsedDeductions){0};
    if (!decisions_of(&all, arena, graded->store, graded->task->name, NULL, error))
        return false;
    Deductions deductions = deductions_of(arena, &all);
    VEC_EACH (deduction, &deductions) {
        UsedDeduction *used = VEC_ADD(arena, out);
        used->deduction = *deduction;
        VEC_EACH (use, &all)
            if (use->kind == DECISION_COMMENT && !use->undone && use->batch == deduction->number &&
                !strings_contain(&used->students, use->student))
                *VEC_ADD(arena, &used->students) = use->student;
    }
    return true;
}

bool find_deduction(const UsedDeduction **out, const UsedDeductions *all, const char *number,
                    Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (used, all)
        if (used->deduction.number == number_in(number))
            return (*out = used);
    return fail_not_found(error, "there is no deduction \"%s\"; it may have been withdrawn",
                          text_shown(&arena, number));
}

static bool read_text(const char **out, Arena *arena, const char *text, Error *error) {
    Buf clean = {0};
    buf_add(&clean, bytes_trim(bytes_of(text ? text : "")));
    text_normalize_line_ends(&clean);
    *out = buf_finish(&clean, arena);
    if (!**out)
        return fail_input(error, "write what the student is to read");
    return strlen(*out) <= LONGEST_TEXT ||
           fail_input(error, "a comment may have at most %d bytes", LONGEST_TEXT);
}

static bool check_item(const Deciding *deciding, const char *name, Error *error) {
    SCOPED(buf_dispose) Buf known = {0};
    VEC_EACH (item, &deciding->graded.policy.rubric) {
        if (string_equal(item->name, name))
            return true;
        buf_format(&known, "%s%s", known.size ? ", " : "", item->name);
    }
    return fail_input(error, "the rubric has no \"%s\"; it has %s",
                      text_shown(deciding->action->arena, name),
                      known.size ? buf_text(&known) : "no items");
}

// Over what `out` has. Markers write "-1" as often as "1", and both take a point off.
static bool read_wording(Decision *out, const Deciding *deciding, const Wording *wording,
                         Error *error) {
    const char *points = wording->points;
    if (wording->item)
        out->item = wording->item[0] ? wording->item : NULL;
    if (points && (points[0] == '+' || string_starts_with(points, "--")))
        return fail_input(error, "a comment only takes points off; an adjustment adds them");
    return read_text(&out->reason, deciding->action->arena,
                     wording->text ? wording->text : out->reason, error) &&
           (!points || deciding_read_points(&out->points, "a deduction",
                                            points + (points[0] == '-'), error)) &&
           (!wording->item || !out->item || check_item(deciding, out->item, error));
}

static bool is_same(const Deduction *deduction, const Decision *wording) {
    return string_equal(deduction->text, wording->reason) && deduction->points == wording->points &&
           (deduction->item == wording->item || string_equal(deduction->item, wording->item));
}

// One that is written twice is the same one, so that a form which is sent twice costs once.
static bool keep_as_deduction(Decision *wording, Deciding *deciding, Error *error) {
    Deductions known;
    if (!read_deductions(&known, deciding->action->arena, &deciding->graded, error))
        return false;
    VEC_EACH (deduction, &known)
        if (is_same(deduction, wording))
            return (wording->batch = deduction->number);
    if (known.count >= MOST_DEDUCTIONS)
        return fail_input(error, "a task has at most %d deductions; withdraw some",
                          MOST_DEDUCTIONS);
    Decision deduction = *wording;
    deduction.kind = DECISION_DEDUCTION;
    deduction.student = NO_STUDENT;
    deduction.fixed = wording->reason;
    deciding_queue(deciding, deduction);
    return true;
}

bool queue_deduction(Deciding *deciding, const Deduction *former, const Wording *wording,
                     Error *error) {
    Decision edit = {.student = NO_STUDENT, .kind = DECISION_DEDUCTION};
    if (!former)
        return read_wording(&edit, deciding, wording, error) &&
               keep_as_deduction(&edit, deciding, error);
    edit.reason = former->text;
    edit.points = former->points;
    edit.item = former->item;
    edit.batch = former->number;
    if (!read_wording(&edit, deciding, wording, error))
        return false;
    if (is_same(former, &edit))
        return true;
    edit.fixed = edit.reason;
    edit.reason = NULL;
    deciding_queue(deciding, edit);
    return true;
}

bool begin_comment(Decision *out, Deciding *deciding, const CommentOptions *comment, Error *error) {
    Arena *arena = deciding->action->arena;
    Deductions known;
    *out = (Decision){.kind = DECISION_COMMENT};
    if (!comment->deduction)
        return read_wording(out, deciding, &comment->wording, error) &&
               (!comment->is_reusable || keep_as_deduction(out, deciding, error));
    if (!read_deductions(&known, arena, &deciding->graded, error))
        return false;
    const Deduction *used = deductions_find(&known, number_in(comment->deduction));
    if (!used)
        return fail_input(error, "there is no deduction \"%s\"; it may have been withdrawn",
                          text_shown(arena, comment->deduction));
    out->batch = used->number;
    out->reason = used->text;
    return true;
}

static bool says_the_same(const Comment *comment, const Decision *decision, bool is_of_new) {
    Deduction wording = {.text = comment->text, .item = comment->item, .points = comment->points};
    return !comment->is_earlier && !is_of_new && comment->deduction == decision->batch &&
           (comment->place == decision->place || string_equal(comment->place, decision->place)) &&
           (comment->deduction || is_same(&wording, decision));
}

bool queue_comment(Deciding *deciding, Decision comment, const Member *member,
                   const Receipt *receipt, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Terms terms;
    if (!graded_terms(&terms, &arena, &deciding->graded, member->id, error))
        return false;
    Comments present = comments_of(&terms, receipt);
    VEC_EACH (other, &present)
        if (says_the_same(other, &comment, deciding_makes_deduction(deciding)))
            return true;
    if (present.count >= MOST_COMMENTS)
        return fail_input(error, "a student's task has at most %d comments", MOST_COMMENTS);
    comment.student = member->id;
    deciding_note_work(&comment, deciding->action->arena, receipt);
    deciding_queue(deciding, comment);
    return true;
}

static bool locate(Decision *comment, Arena *arena, const Excerpts *sources, const char *text,
                   Error *error) {
    SCOPED(buf_dispose) Buf known = {0};
    Place place;
    if (place_find(&place, arena, text, sources) && !place.start && !text[place.end] &&
        (comment->quote = place_quote(arena, &place)))
        return (comment->place = place_name(arena, &place));
    VEC_EACH (source, sources)
        buf_format(&known, "%s%s to %s", known.size ? ", " : "", excerpt_where(arena, source, 1),
                   excerpt_where(arena, source, place_line_count(source)));
    return fail_input(error, "\"%s\" is no line of the student's own text; that is %s",
                      text_shown(arena, text), known.size ? buf_text(&known) : "empty");
}

bool comment_on(Decided *out, Deciding *deciding, const Member *member,
                const CommentOptions *comment, Error *error) {
    Arena *arena = deciding->action->arena;
    const GradedTask *graded = &deciding->graded;
    const GradedWork *work;
    Basis basis;
    Excerpts sources;
    Decision decision;
    if (!results_last(&work, &basis, arena, graded->store, graded->task->name, member->id, error))
        return false;
    if (!work || !receipt_graded_snapshot(&work->receipt))
        return fail_input(error, "no work of this student has been graded, so there is nothing to "
                                 "comment on");
    return check_version(&work->receipt, comment->version, error) &&
           begin_comment(&decision, deciding, comment, error) &&
           (!comment->place ||
            (read_own_text(&sources, arena, graded, member, &work->receipt, error) &&
             locate(&decision, arena, &sources, comment->place, error))) &&
           queue_comment(deciding, decision, member, &work->receipt, error) &&
           deciding_record(out, deciding, error);
}
