#include "cli/common.h"

#include "app/comment.h"
#include "base/text.h"
#include "cli/decisions.h"
#include "reports/terminal.h"

static const Option option_deduct = {"--deduct", NULL, "POINTS", "what it takes off"};
static const Option option_item = {"--item", NULL, "ITEM",
                                   "take the points from this item's mark, and no further"};
static const Option option_use = {"--use", NULL, "NUMBER",
                                  "a reusable deduction, in place of TEXT"};
static const Option option_alike = {"--alike", NULL, NULL,
                                    "give it to all whose work failed as this student's did"};
static const Option option_edit = {"--edit", NULL, "NUMBER",
                                   "change that one, for all who have it; needs --why"};

static Wording wording_of(const Call *call, size_t operand) {
    return (Wording){call->operands.count > operand ? call->operands.items[operand] : NULL,
                     call_value(call, &option_deduct), call_value(call, &option_item)};
}

static bool run_comment(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    DecisionOptions options = decision_options(call);
    const char *place = call->operands.items[2];
    bool is_for_alike = call_value(call, &option_alike);
    CommentOptions comment = {.place = string_equal(place, "all") ? NULL : place,
                              .deduction = call_value(call, &option_use),
                              .wording = wording_of(call, 3)};
    const Wording *wording = &comment.wording;
    Decided decided;
    if (comment.deduction ? wording->text || wording->points || wording->item : !wording->text)
        return fail_input(error, "give either TEXT, with any --deduct and --item, or --use NUMBER");
    if (is_for_alike && comment.place)
        return fail_input(error, "with --alike, each gets it on the line that their own failure "
                                 "names; write `all` in place of FILE:LINE");
    if (!(is_for_alike ? app_comment_on_alike : app_comment)(&decided, &call->caller, &options,
                                                             &comment, error))
        return false;
    if (!decided.decisions.count)
        puts("That comment is there already.");
    return write_decided(&decided);
}

static bool list_deductions(Call *call, Error *error) {
    UsedDeductions all;
    if (!app_list_deductions(&all, &call->caller, call->operands.items[0], error))
        return false;
    VEC_EACH (used, &all) {
        const Deduction *deduction = &used->deduction;
        say("#%lld  -%s%s%s, on %zu hand-in%s: %s", (long long)deduction->number,
            points_text(&call->arena, deduction->points), deduction->item ? " of " : "",
            deduction->item ? deduction->item : "", used->students.count,
            text_plural(used->students.count), deduction->text);
    }
    if (!all.count)
        puts("This task has no reusable deduction.");
    return true;
}

static bool run_deduction(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    DecisionOptions options = decision_options(call);
    const char *number = call_value(call, &option_edit);
    Wording wording = wording_of(call, 1);
    Decided decided;
    if (!number && !wording.text && !wording.points && !wording.item)
        return list_deductions(call, error);
    if (!app_write_deduction(&decided, &call->caller, &options, number, &wording, error))
        return false;
    if (!decided.decisions.count)
        puts("There is such a deduction already.");
    return write_decided(&decided);
}

const Command command_comment = {
    .name = "comment",
    .operands = "TASK STUDENT FILE:LINE [TEXT]",
    .least = 3,
    .most = 4,
    .summary = "comment on a line of a hand-in, and perhaps take points off",
    .description =
        "The student and their team can read it at once. It stays with the version that counts\n"
        "now. `all` in place of FILE:LINE comments on the whole hand-in.",
    .examples = "pargrade comment derivative 00123 answer.c:12 'this copies the row' --deduct 1\n"
                "pargrade comment derivative 00123 answer.c:30 --use 7\n"
                "pargrade comment derivative 00123 all 'both ranks receive first' --alike",
    .options = (const Option *const[]){&option_deduct, &option_item, &option_use, &option_alike,
                                       &option_who, NULL},
    .run = run_comment,
};

const Command command_deduction = {
    .name = "deduction",
    .operands = "TASK [TEXT]",
    .least = 1,
    .most = 2,
    .summary = "write, change or list the deductions that markers reuse",
    .description = "`comment --use NUMBER` gives one to a student, and `undo` of its number takes\n"
                   "it from everyone. With only a TASK, lists them.",
    .examples = "pargrade deduction derivative 'the buffer is never freed' --deduct 0.5\n"
                "pargrade deduction derivative --edit 7 --deduct 1 --why 'as the markers agreed'",
    .options = (const Option *const[]){&option_deduct, &option_item, &option_edit, &option_why,
                                       &option_who, NULL},
    .run = run_deduction,
};
