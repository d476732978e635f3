#include "reports/decision_text.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>

static const char *points_of(Arena *arena, const Decision *decision) {
    double points = fabs(decision->points);
    return arena_format(arena, "%g point%s", points, points == 1 ? "" : "s");
}

static bool is_of_deduction(const Decision *decision) {
    return decision->batch && decision->batch != decision->number;
}

static const char *cost_of(Arena *arena, const Decision *comment) {
    if (is_of_deduction(comment))
        return arena_format(arena, ", with deduction #%" PRId64, comment->batch);
    return comment->points > 0 ? arena_format(arena, ", and took off %s", points_of(arena, comment))
                               : "";
}

const char *decision_deed(Arena *arena, const Course *course, const Decision *decision) {
    const char *points = points_of(arena, decision);
    switch (decision->kind) {
    case DECISION_EXTENSION:
        return arena_format(arena, "moved the due time to %s",
                            course_format_time(arena, course, decision->date));
    case DECISION_DATE:
        return arena_format(arena, "dated snapshot %.10s at %s", decision->snapshot,
                            course_format_time(arena, course, decision->date));
    case DECISION_FIX:
        return arena_format(arena, "mended the hand-in, for %s", points);
    case DECISION_COMMENT:
        return arena_format(arena, "commented on %s%s",
                            decision->place ? decision->place : "the hand-in",
                            cost_of(arena, decision));
    case DECISION_DEDUCTION:
        return is_of_deduction(decision)
                   ? arena_format(arena, "changed deduction #%" PRId64 " to \"%s\", for %s",
                                  decision->batch, decision->fixed, points)
                   : arena_format(arena, "wrote a deduction of %s", points);
    case DECISION_MARK:
        return arena_format(arena, "gave %s for %s", points, decision->item);
    case DECISION_ADJUSTMENT:
        return arena_format(arena, "%s %s", decision->points < 0 ? "took off" : "added", points);
    case DECISION_SCORE:
        return arena_format(arena, "set the score to %s", points);
    case DECISION_EXCUSAL:
        return "excused the task";
    case DECISION_SETTLEMENT:
        return arena_format(arena, "settled the %s hold%s%s", decision->item,
                            decision->fixed ? ", by " : "", decision->fixed ? decision->fixed : "");
    default:
        return arena_format(arena, "took back #%" PRId64, decision->undoes);
    }
}

const char *account_text(Arena *arena, const char *account) {
    return account ? arena_format(arena, " (from the account %s)", account) : "";
}

const char *decision_text(Arena *arena, const Course *course, const Decision *decision) {
    const char *text = arena_format(arena, "#%" PRId64 " %s %s: %s%s%s", decision->number,
                                    decision->user, decision_deed(arena, course, decision),
                                    decision->reason, account_text(arena, decision->account),
                                    decision->undone ? " (taken back)" : "");
    Buf safe = {0};
    text_escape_line(&safe, bytes_of(text), SIZE_MAX);
    return buf_finish(&safe, arena);
}
