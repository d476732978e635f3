#include "grades/holds.h"

#include "base/shell.h"
#include "grades/comments.h"
#include "grades/late_note.h"

typedef struct {
    const Grade *grade;
    const Terms *terms;
    const GradedWork *work;
    Holds holds;
} Review;

// Returns the hold, or NULL if staff have settled it.
static Hold *hold(Review *review, HoldKind kind, int64_t since, const char *text) {
    Arena *arena = review->terms->arena;
    if (terms_settlement(review->terms, kind, since))
        return NULL;
    Hold *added = VEC_ADD(arena, &review->holds);
    *added = (Hold){kind, text,
                    hold_way_out(arena, kind, review->grade->tests.task, review->grade->id), since};
    return added;
}

static int64_t work_seen(const Review *review) {
    return review->work->receipt.first_seen;
}

static void check_finished(Review *review, const Circumstances *circumstances) {
    const Grade *grade = review->grade;
    if (!grade->tests.complete)
        hold(review, HOLD_UNJUDGED, 0, result_why_unjudged(&grade->tests));
    if (grade->unmarked.count) {
        Buf text = {0};
        buf_add_text(&text, "no mark yet for ");
        strings_join(&text, &grade->unmarked, ", ");
        hold(review, HOLD_UNMARKED, 0, buf_finish(&text, review->terms->arena));
    }
    if (circumstances->edit || grade->outdated)
        hold(review, HOLD_OUTDATED, 0,
             circumstances->edit ? circumstances->edit
                                 : "the last `grade` did not finish, or new work, a pick or a "
                                   "decision came after it");
}

// Nothing that came after the closing time would count.
static void check_stale(Review *review) {
    int64_t closes = review->terms->closes, looked = review->work->attempts.looked;
    VEC_EACH (note, &review->work->notes)
        if (note->kind == NOTE_STALE && !(closes && looked >= closes))
            hold(review, HOLD_STALE, looked, note->text);
}

static bool may_be_shut_out(const Terms *terms, const Attempt *attempt) {
    return terms->closes && terms_dating(terms, attempt->dating).latest > terms->closes;
}

// The figure takes every attempt at its earliest. This is what is left if they came at their
// latest.
static Price worst_price(const Pricing *pricing, const Attempts *attempts) {
    Price worst = {0};
    VEC_EACH (attempt, &attempts->list) {
        Price price = price_most(pricing, attempt);
        if (!may_be_shut_out(pricing->terms, attempt) &&
            (price.worth > worst.worth ||
             (price.worth == worst.worth && attempt == attempts_chosen(attempts))))
            worst = price;
    }
    return worst;
}

static void check_lateness(Review *review) {
    const Terms *terms = review->terms;
    const Attempts *attempts = &review->work->attempts;
    const Attempt *chosen = attempts_chosen(attempts);
    Pricing pricing = pricing_of(terms, review->work->tests.max_score), wary = pricing;
    Price price = price_least(&pricing, chosen);
    int64_t since = 0;
    wary.days_left = pricing.days_surely_left;
    VEC_EACH (attempt, &attempts->list)
        since = attempt->dating.latest > since ? attempt->dating.latest : since;
    if (chosen->dating.earliest < chosen->dating.latest &&
        price_differs(price, worst_price(&pricing, attempts)))
        hold(review, HOLD_LATENESS, since, late_note_doubt(terms, &chosen->dating));
    else if (price_least(&wary, chosen).worth < price.worth)
        hold(review, HOLD_LATENESS, since,
             "an earlier task, whose date is not known, may have used these late days");
}

static bool is_about_other_work(HoldKind kind) {
    return kind == HOLD_ANSWER || kind == HOLD_FOLDER || kind == HOLD_BRANCH;
}

static void check_stored_doubts(Review *review, const Circumstances *circumstances) {
    const Result *tests = &review->grade->tests;
    bool has_full_marks = tests->verdict == VERDICT_PASSED && !result_unpassed_run(tests);
    if (tests->ambiguous)
        hold(review, HOLD_AMBIGUOUS, work_seen(review), tests->message);
    VEC_EACH (doubt, &review->work->doubts)
        if (!(has_full_marks && is_about_other_work(doubt->kind)) &&
            !(doubt->kind == HOLD_FOLDER && circumstances->folder_in_use))
            hold(review, doubt->kind, doubt->since, doubt->text);
}

// With its history, the work might be on time, another attempt might count, or a decision apply.
static void check_former_name(Review *review, const Circumstances *circumstances) {
    const Grade *grade = review->grade;
    const Policy *policy = &review->terms->policy;
    Arena *arena = review->terms->arena;
    bool dates_matter =
        (grade->late && (policy->scale.count || policy->late_days)) ||
        (policy->closes && (!work_seen(review) || work_seen(review) > policy->closes));
    if (!circumstances->former_name ||
        !(circumstances->former_has_decisions || dates_matter || policy->best_attempt))
        return;
    const char *what = circumstances->former_is_task ? "task" : "student";
    Hold *added = hold(review, HOLD_RENAMED, 0,
                       arena_format(arena, "this seems to be the %s whose history is under \"%s\"",
                                    what, circumstances->former_name));
    if (added)
        added->way_out = arena_format(
            arena, "pargrade rename %s -- %s %s", what,
            shell_word(arena, circumstances->former_name),
            shell_word(arena, circumstances->former_is_task ? grade->tests.task : grade->id));
}

// A settlement accepts the adjustments before it, for as long as the tests give the same.
static void check_adjustments(Review *review) {
    const Result *tests = &review->grade->tests;
    const Decision *shaken = NULL;
    VEC_EACH (decision, &review->terms->decisions) {
        bool stands = points_rounded(decision->basis - tests->earned) == 0;
        if (decision->kind == DECISION_ADJUSTMENT && !stands)
            shaken = decision;
        if (terms_settles(decision, HOLD_ADJUSTMENT) && stands)
            shaken = NULL;
    }
    if (!shaken || !tests->complete)
        return;
    Arena *arena = review->terms->arena;
    hold(review, HOLD_ADJUSTMENT, INT64_MAX,
         arena_format(arena, "the tests gave %g when #%lld adjusted that by %+g, and give %g now",
                      shaken->basis, (long long)shaken->number, shaken->points, tests->earned));
}

// A settlement accepts the comments before it, for as long as the same work counts.
static void check_deductions(Review *review) {
    int64_t accepted = 0;
    VEC_EACH (decision, &review->terms->decisions)
        if (terms_settles(decision, HOLD_DEDUCTION) &&
            decision_is_on(decision, &review->work->receipt))
            accepted = decision->number;
    Buf text = {0};
    VEC_EACH (comment, &review->grade->comments)
        if (comment->is_earlier && !comment->is_repeat && comment->points > 0 &&
            comment->decision > accepted)
            buf_format(&text, "%s#%lld took %g", text.size ? ", and " : "",
                       (long long)comment->decision, comment->points);
    if (!text.size)
        return;
    buf_add_text(&text, " off another version than counts now");
    hold(review, HOLD_DEDUCTION, INT64_MAX, buf_finish(&text, review->terms->arena));
}

Holds holds_of(const Grade *grade, const Terms *terms, const GradedWork *work,
               const Circumstances *circumstances, bool lost_terms_matter) {
    Review review = {grade, terms, work, {0}};
    check_finished(&review, circumstances);
    check_stale(&review);
    check_lateness(&review);
    check_stored_doubts(&review, circumstances);
    if (circumstances->shares_with && grade->tests.earned > 0)
        hold(
            &review, HOLD_SHARED, 0,
            arena_format(terms->arena, "%s names the same repository", circumstances->shares_with));
    check_former_name(&review, circumstances);
    if (circumstances->unvouched)
        hold(&review, HOLD_UNVOUCHED, work_seen(&review),
             arena_format(terms->arena, "all who handed in fail \"%s\"", circumstances->unvouched));
    check_adjustments(&review);
    check_deductions(&review);
    if (lost_terms_matter)
        hold(&review, HOLD_POLICY, 0,
             "the task was graded with dates or a rubric before, which would give another score");
    return review.holds;
}
