#include "app/platform/outbox.h"

#include "base/clock.h"
#include "store/releases.h"

#include <math.h>

enum { LONGEST_PAUSE = 900 };

static bool has_grounds(const Grade *grade) {
    VEC_EACH (line, &grade->breakdown)
        if (line->kind == LINE_SCORE)
            return true;
    return grade->tests.verdict != VERDICT_MISSING;
}

// Canvas shows a tool neither an excusal nor every grade that was typed in, and any score ends the
// excusal. So there, a missing hand-in's zero could always replace a grade.
static ScoreStanding standing_of_score(const GradebookCell *cell, LtiKind kind, bool is_released,
                                       bool has_time) {
    const Delivery *last = &cell->last;
    bool is_same = last->score == cell->score.score && last->maximum == cell->score.maximum;
    if (is_same && last->state == DELIVERY_ARRIVED)
        return SCORE_ARRIVED;
    if (!cell->has_grounds && !is_released)
        return SCORE_UNRELEASED;
    if (!cell->has_grounds && has_time)
        return SCORE_NOT_DUE;
    if (!cell->has_grounds && kind == LTI_CANVAS)
        return SCORE_MISSING;
    if (!cell->has_grounds && is_same && last->state == DELIVERY_KEPT_BACK)
        return SCORE_KEPT_BACK;
    return is_same && last->trouble ? SCORE_FAILED : SCORE_WAITING;
}

static void judge_cell(GradebookCell *cell, const Grade *grade, const Terms *terms, LtiKind kind,
                       bool is_released) {
    bool has_time = clock_unix_time() <= (terms->closes ? terms->closes : terms->due);
    cell->has_score = grade_has_score(grade);
    cell->has_grounds = has_grounds(grade);
    cell->score.maximum = grade->max_score;
    cell->score.score =
        fmax(0, fmin(grade->earned, kind == LTI_MOODLE ? grade->max_score : INFINITY));
    cell->standing = !cell->score.user  ? SCORE_OF_STRANGER
                     : grade->excused   ? SCORE_EXCUSED
                     : !grade->complete ? SCORE_HELD
                                        : standing_of_score(cell, kind, is_released, has_time);
}

bool outbox_read_cell(GradebookCell *out, Arena *arena, const GradedTask *graded,
                      const PlatformColumn *column, const Member *member, Error *error) {
    const LtiSettings *settings = graded->task->course->lti;
    Store *store = graded->store;
    LOCK_FOR_READING(store);
    PlatformAccount account;
    int64_t released;
    Grade grade;
    Terms terms;
    *out = (GradebookCell){SCORE_UNRELEASED, .score.column_url = column->url};
    if (!releases_time(&released, store, graded->task->name, member->id, error))
        return false;
    if (!released && settings->scores != SEND_AT_ONCE)
        return true;
    if (!platform_account_with_id(&account, arena, store, member->id, error) ||
        !platform_delivery(&out->last, arena, store, column->path, account.user, error) ||
        !graded_terms(&terms, arena, graded, member->id, error) ||
        !graded_grade(&grade, arena, graded, member, error))
        return false;
    out->score.user = account.person.role == AS_STUDENT ? account.user : NULL;
    judge_cell(out, &grade, &terms, settings->kind, released);
    return true;
}

static bool hand_over(DeliveryState *state, Services *services, const GradebookCell *cell,
                      Error *error) {
    bool keeps = false;
    if ((!cell->has_grounds && !services_has_other_grade(&keeps, services, &cell->score, error)) ||
        (!keeps && !services_send(services, &cell->score, error)))
        return false;
    *state = keeps ? DELIVERY_KEPT_BACK : DELIVERY_ARRIVED;
    return true;
}

// Writes in an unbroken row would keep the site's pages out of the database.
static bool record(Store *store, const char *column, const GradebookCell *cell, Error *error) {
    double began = clock_seconds();
    bool is_stored = platform_put_delivery(store, column, cell->score.user, &cell->last, error);
    clock_sleep(clock_seconds() - began);
    return is_stored;
}

// The attempt is on record before it is made, and each has a later time than the one before it. So
// the platform refuses one that was held up on its way, and after a crash it is made again. Moodle
// compares whole seconds.
static bool deliver(SendingRound *round, Arena *arena, Services *services, Store *store,
                    const char *column, GradebookCell *cell, Error *error) {
    SCOPED(error_dispose) Error refusal = {0};
    int64_t now = clock_unix_time();
    Delivery *last = &cell->last;
    cell->score.time = now > last->time ? now : last->time + 1;
    *last = (Delivery){DELIVERY_OPEN, cell->score.score, cell->score.maximum, cell->score.time,
                       .failures = cell->standing == SCORE_FAILED ? last->failures : 0};
    round->waited -= clock_seconds();
    if (!record(store, column, cell, error))
        return false;
    if (!hand_over(&last->state, services, cell, &refusal)) {
        last->failures++;
        last->next_try =
            clock_unix_time() + (int64_t)fmin(LONGEST_PAUSE, pow(2, (double)last->failures));
        last->trouble = round->trouble = arena_strdup(arena, error_text(&refusal));
        round->failed++;
    }
    round->arrived += last->state == DELIVERY_ARRIVED;
    bool is_stored = record(store, column, cell, error);
    round->waited += clock_seconds();
    return is_stored;
}

bool outbox_send(SendingRound *round, Arena *arena, Services *services, const GradedTask *graded,
                 const PlatformColumn *column, Error *error) {
    VEC_EACH (member, &graded->class.members) {
        SCOPED(arena_dispose) Arena scratch = {0};
        GradebookCell cell;
        if (services->is_unwell)
            return true;
        if (!outbox_read_cell(&cell, &scratch, graded, column, member, error))
            return false;
        if (cell.standing != SCORE_WAITING && cell.standing != SCORE_FAILED)
            continue;
        if ((cell.standing == SCORE_WAITING || cell.last.next_try <= clock_unix_time()) &&
            !deliver(round, arena, services, graded->store, column->path, &cell, error))
            return false;
        if (cell.last.next_try && (!round->next_try || cell.last.next_try < round->next_try))
            round->next_try = cell.last.next_try;
    }
    return true;
}
