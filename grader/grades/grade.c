#include "grades/grade.h"

#include "grades/comments.h"
#include "grades/late_note.h"

#include "grades/holds.h"
#include <math.h>

static ScoreLine *add_line(Grade *grade, const Terms *terms, ScoreLineKind kind, double points,
                           const char *text, const Decision *decision) {
    ScoreLine *line = VEC_ADD(terms->arena, &grade->breakdown);
    *line = (ScoreLine){.kind = kind, .points = points_rounded(points), .text = text};
    if (decision) {
        line->decision = decision->number;
        line->at = decision->time;
        line->by = decision->user;
        line->account = decision->account;
    }
    grade->earned += points;
    return line;
}

// What has no mark is not a zero, unless there is nothing to mark.
static void add_rubric_item(Grade *grade, const Terms *terms, const RubricItem *item, bool absent) {
    double points;
    const Decision *mark = rubric_mark(&points, terms, item);
    const char *remark = mark ? mark->reason : absent ? "nothing to mark" : "not marked yet";
    ScoreLine *line = add_line(grade, terms, LINE_RUBRIC, points,
                               arena_format(terms->arena, "%s: %s", item->name, remark), mark);
    line->item = item->name;
    line->max_points = item->points;
    if (!mark && !absent)
        *VEC_ADD(terms->arena, &grade->unmarked) = item->name;
    if (mark && mark->snapshot && !string_equal(mark->snapshot, grade->receipt.snapshot))
        notes_add(&grade->notes, terms->arena, NOTE_MARKED_EARLIER,
                  "the hand-in has changed since %s was marked", item->name);
}

static void add_comments(Grade *grade, const Terms *terms) {
    grade->comments = comments_of(terms, &grade->receipt);
    const double *charges = comments_charges(terms, &grade->comments, grade->earned);
    VEC_EACH (comment, &grade->comments) {
        if (comment->is_repeat || comment->points == 0)
            continue;
        const Decision *decision = terms->decisions.items;
        while (decision->number != comment->decision)
            decision++;
        const char *text = comment->item
                               ? arena_format(terms->arena, "%s: %s", comment->item, comment->text)
                               : comment->text;
        add_line(grade, terms, LINE_DEDUCTION, -charges[comment - grade->comments.items], text,
                 decision)
            ->item = comment->item;
    }
}

static void add_costs(Grade *grade, const Pricing *pricing, const Attempt *attempt) {
    const Terms *terms = pricing->terms;
    Price price = price_least(pricing, attempt);
    const Decision *fix = fix_of(terms, attempt);
    if (price.charge.share > 0 || price.charge.spent)
        add_line(grade, terms, LINE_LATE, -price.penalty, late_note_charge(terms, price.charge),
                 NULL);
    if (fix)
        add_line(grade, terms, LINE_FIX, -price.deduction, fix->reason, fix);
}

static void add_adjustments(Grade *grade, const Terms *terms) {
    VEC_EACH (decision, &terms->decisions) {
        if (decision->kind == DECISION_ADJUSTMENT)
            add_line(grade, terms, LINE_ADJUSTMENT, fmax(decision->points, -grade->earned),
                     decision->reason, decision);
        if (decision->kind == DECISION_SCORE)
            add_line(grade, terms, LINE_SCORE, decision->points - grade->earned, decision->reason,
                     decision);
    }
}

// The reason may be private, and a team's pages would show it.
static void note_extension(Grade *grade, const Terms *terms) {
    const Decision *extension = terms->extension;
    notes_add(&grade->notes, terms->arena, NOTE_EXTENDED, "until %s%s",
              terms_format_time(terms, terms_extended_due(&terms->policy, extension)),
              string_equal(extension->student, terms->student) ? "" : ", as for the whole team");
}

static void excuse(Grade *grade, const Terms *terms) {

    notes_add(&grade->notes, terms->arena, NOTE_EXCUSED, "this task does not count");
    grade->excused = true;
    grade->late_days_used = 0;
}

static bool should_be_chosen_anew(const GradedWork *work, const Pricing *pricing) {
    const Terms *terms = pricing->terms;
    const Attempts *attempts = &work->attempts;
    Dating dating = terms_dating(terms, attempts_chosen(attempts)->dating);
    bool closes_later = attempts->closes && (!terms->closes || terms->closes > attempts->closes);
    bool shut_out = notes_have(&work->notes, NOTE_CHANGED_AFTER_CLOSING) || !dating.latest ||
                    holds_find(&work->doubts, HOLD_LATENESS);
    bool has_nothing_to_extend = terms->extension && !terms->policy.due;
    return attempts->choices != terms->choices || (closes_later && shut_out) ||
           has_nothing_to_extend || (terms->closes && dating.earliest > terms->closes) ||
           price_choose(pricing, attempts) != attempts->chosen;
}

static Grade start_grade(const Terms *terms, const Member *member, const GradedWork *work) {
    Grade grade = grade_of_work(work);
    grade.id = member->id;
    grade.name = member->name;
    grade.team = member->team;
    grade.due = terms->due;
    grade.earned = 0;
    grade.notes = (Notes){0};
    VEC_EACH (note, &work->notes)
        *VEC_ADD(terms->arena, &grade.notes) = *note;
    add_line(&grade, terms, LINE_TESTS, work->tests.earned, "tests", NULL)->max_points =
        work->tests.max_score;
    return grade;
}

static Grade figure_under(const Terms *terms, const Member *member, const GradedWork *work) {
    const Attempt *attempt = attempts_chosen(&work->attempts);
    Pricing pricing = pricing_of(terms, work->tests.max_score);
    Grade grade = start_grade(terms, member, work);
    grade.outdated = should_be_chosen_anew(work, &pricing);
    if (terms->extension)
        note_extension(&grade, terms);
    VEC_EACH (item, &terms->policy.rubric)
        add_rubric_item(&grade, terms, item, attempt->absent);
    add_comments(&grade, terms);
    late_note_add(&grade, &pricing, attempt);
    add_costs(&grade, &pricing, attempt);
    add_adjustments(&grade, terms);
    if (terms_last(terms, DECISION_EXCUSAL, NULL))
        excuse(&grade, terms);
    grade.earned = points_rounded(grade.earned);
    grade.max_score = points_rounded(pricing.max_score);
    return grade;
}

// Whether the rules that the task has lost would give anything else.
static bool would_differ(const Grade *grade, const Terms *former, const Member *member,
                         const GradedWork *work) {
    Grade then = figure_under(former, member, work);
    return then.earned != grade->earned || then.max_score != grade->max_score ||
           then.late_days_used || then.outdated;
}

Grade grade_under(const Terms *terms, const Member *member, const GradedWork *work,
                  const Circumstances *circumstances) {
    Grade grade = figure_under(terms, member, work);
    grade.outdated = grade.outdated || circumstances->superseded;
    if (grade.excused || terms_last(terms, DECISION_SCORE, NULL)) {
        // The score no longer rests on what could not be fetched, run or dated.
        grade.stale = grade.outdated = false;
        grade.unmarked = (Strings){0};
    } else {
        const Terms *former = circumstances->lost_terms;
        grade.holds = holds_of(&grade, terms, work, circumstances,
                               former && would_differ(&grade, former, member, work));
    }
    grade.complete = !grade.holds.count;
    grade.provisional = holds_find(&grade.holds, HOLD_LATENESS);
    grade.late_uncertain = grade.late_uncertain || grade.provisional;
    return grade;
}
