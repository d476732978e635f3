#include "grades/comments.h"

#include "grades/price.h"

#include <math.h>

// A push that changes only other files gives a new snapshot of the same work.
bool decision_is_on(const Decision *decision, const Receipt *receipt) {
    const char *snapshot = receipt_graded_snapshot(receipt);
    if (decision->work && receipt->work)
        return string_equal(decision->work, receipt->work);
    return decision->snapshot == snapshot || string_equal(decision->snapshot, snapshot);
}

const Deduction *deductions_find(const Deductions *deductions, int64_t number) {
    VEC_EACH (deduction, deductions)
        if (deduction->number == number)
            return deduction;
    return NULL;
}

Deductions deductions_of(Arena *arena, const Decisions *decisions) {
    Deductions deductions = {0};
    VEC_EACH (decision, decisions) {
        if (decision->kind != DECISION_DEDUCTION || decision->undone)
            continue;
        if (decision->batch == decision->number)
            VEC_ADD(arena, &deductions)->number = decision->number;
        VEC_EACH (deduction, &deductions)
            if (deduction->number == decision->batch)
                *deduction = (Deduction){decision->batch, decision->number, decision->fixed,
                                         decision->item,  decision->user,   decision->points};
    }
    return deductions;
}

static Comment comment_of(const Decision *decision, const Deduction *deduction,
                          const Receipt *receipt) {
    return (Comment){.decision = decision->number,
                     .at = decision->time,
                     .by = decision->user,
                     .place = decision->place,
                     .quote = decision->quote,
                     .text = deduction ? deduction->text : decision->reason,
                     .points = deduction ? deduction->points : decision->points,
                     .item = deduction ? deduction->item : decision->item,
                     .deduction = deduction ? deduction->number : 0,
                     .snapshot = decision->snapshot,
                     .is_earlier = receipt && !decision_is_on(decision, receipt)};
}

// A reusable deduction costs a hand-in once. The first use on the present version carries it.
static void find_repeats(Comments *comments) {
    VEC_EACH (comment, comments)
        VEC_EACH (other, comments)
            if (comment->deduction && other->deduction == comment->deduction &&
                (other->is_earlier == comment->is_earlier ? other < comment : comment->is_earlier))
                comment->is_repeat = true;
}

Comments comments_of(const Terms *terms, const Receipt *receipt) {
    Deductions deductions = deductions_of(terms->arena, &terms->decisions);
    Comments comments = {0};
    VEC_EACH (decision, &terms->decisions) {
        const Deduction *deduction = deductions_find(&deductions, decision->batch);
        if (decision->kind == DECISION_COMMENT &&
            (deduction || decision->batch == decision->number))
            *VEC_ADD(terms->arena, &comments) = comment_of(decision, deduction, receipt);
    }
    find_repeats(&comments);
    return comments;
}

static void charge(double *charges, double *points, const Comments *comments, const char *item,
                   double left) {
    for (size_t i = 0; i < comments->count; i++) {
        const Comment *comment = &comments->items[i];
        if (comment->is_repeat || (item ? !string_equal(comment->item, item) : charges[i] >= 0))
            continue;
        charges[i] = fmax(0, fmin(comment->points, left));
        left -= charges[i];
        *points -= charges[i];
    }
}

// The items come first, so that the sum does not depend on the order of the comments. One whose
// item has left the rubric counts against the whole.
double *comments_charges(const Terms *terms, const Comments *comments, double points) {
    double *charges = arena_alloc(terms->arena, (comments->count + 1) * sizeof *charges);
    for (size_t i = 0; i < comments->count; i++)
        charges[i] = comments->items[i].is_repeat ? 0 : -1;
    VEC_EACH (item, &terms->policy.rubric) {
        double marked;
        rubric_mark(&marked, terms, item);
        charge(charges, &points, comments, item->name, marked);
    }
    charge(charges, &points, comments, NULL, points);
    return charges;
}
