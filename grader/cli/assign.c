#include "cli/common.h"

#include "app/assign.h"
#include "cli/decisions.h"

static const Option option_section = {"--section", NULL, "NAME",
                                      "a section of the roster; may be repeated"};
static const Option option_all = {"--all", NULL, NULL, "every student"};
static const Option option_none = {"--none", NULL, NULL, "nobody"};

static bool list_assistants(Call *call, Error *error) {
    Assistants assistants;
    if (!app_list_assistants(&assistants, &call->caller, error))
        return false;
    VEC_EACH (duty, &assistants.duties) {
        say("%s: %s", duty->assistant, duty_text(&call->arena, duty));
        if (duty->time)
            say("  by %s: %s", duty->user, duty->reason);
    }
    return true;
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    if (!call->operands.count)
        return list_assistants(call, error);
    DecisionOptions given = decision_options(call);
    Duty duty = {.assistant = call->operands.items[0],
                 .everyone = call_value(call, &option_all),
                 .sections = call_values(call, &option_section),
                 .students = given.students,
                 .reason = given.reason};
    if (!call_value(call, &option_none) ==
        !(duty.everyone || duty.sections.count || duty.students.count))
        return fail_input(error, "name students or a --section, or give --all or --none");
    if (!app_assign(&duty, &call->caller, error))
        return false;
    say("%s: %s", duty.assistant, duty_text(&call->arena, &duty));
    return true;
}

const Command command_assign = {
    .name = "assign",
    .operands = "[ASSISTANT] [STUDENT...]",
    .most = SIZE_MAX,
    .summary = "give an assistant the students whom they mark and answer for",
    .description =
        "On the site an assistant acts only for the students and sections given to them, in all\n"
        "tasks. Each call takes the place of the last. Without operands, lists who has whom.",
    .examples = "pargrade assign 'Head TA' --all --why 'marks the resits'\n"
                "pargrade assign 'Lab TA' --section A 00123 --why 'leads lab A'",
    .options = (const Option *const[]){&option_section, &option_all, &option_none, &option_why,
                                       &option_who, NULL},
    .run = run,
};
