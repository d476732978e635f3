#include "grades/total.h"

static void describe_share(Buf *message, const char *task, const TaskShare *share) {
    const Grade *grade = &share->grade;
    buf_format(message, "%s%s ", message->size ? "; " : "", task);
    if (grade->excused)
        buf_add_text(message, "excused");
    else if (!share->enrolled)
        buf_add_text(message, "not in the roster");
    else if (!grade->complete)
        buf_add_text(message, "incomplete");
    else
        buf_format(message, "%g of %g", grade->earned, grade->max_score);
}

static void add_holds(Grade *total, Arena *arena, const char *task, const TaskShare *share) {
    if (!share->enrolled)
        holds_add(&total->holds, arena, HOLD_UNJUDGED, "%s: not in the roster", task)->way_out =
            arena_format(
                arena,
                "add them to its roster, or use `pargrade excuse %s` or `pargrade rename student`",
                task);
    VEC_EACH (hold, &share->grade.holds)
        holds_add(&total->holds, arena, hold->kind, "%s: %s", task, hold->text)->way_out =
            hold->way_out;
}

static void add_share(Grade *total, double weight, const TaskShare *share) {
    const Grade *grade = &share->grade;
    total->earned += share->enrolled ? weight * grade->earned / grade->max_score : 0;

    total->late |= grade->late;
    total->late_uncertain |= grade->late_uncertain;
    total->provisional |= grade->provisional;
    total->stale |= grade->stale;
    total->outdated |= grade->outdated;
    total->tests.emulated |= grade->tests.emulated;
}

Grade grade_of_total(Arena *arena, const Total *total, const Member *member,
                     const TaskShare *shares) {
    Grade out = {.kind = GRADE_OF_TOTAL,
                 .id = member->id,
                 .name = member->name,
                 .tests.task = total->name,
                 .max_score = points_rounded(total->max_score)};
    Buf message = {0};
    double counted = 0;
    VEC_EACH (weight, &total->weights) {
        const TaskShare *share = &shares[weight - total->weights.items];
        const Grade *grade = &share->grade;
        *VEC_ADD(arena, &out.parts) =
            (TotalPart){weight->task,    weight->weight,         grade->earned, grade->max_score,
                        share->enrolled, grade_has_score(grade), grade->excused};
        describe_share(&message, weight->task, share);
        if (grade->excused || (share->enrolled && grade->max_score <= 0))
            continue;
        counted += weight->weight;
        add_share(&out, weight->weight, share);
        add_holds(&out, arena, weight->task, share);
    }
    out.complete = !out.holds.count;
    out.excused = counted <= 0;
    out.earned = out.excused ? 0 : points_rounded(out.earned * total->max_score / counted);
    out.tests.message = buf_finish(&message, arena);
    return out;
}
