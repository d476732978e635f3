#include "cli/common.h"

#include "app/invite.h"
#include "base/json.h"
#include "base/text.h"

static const Option option_all = {"--all", NULL, NULL, "every student"};
static const Option option_staff = {"--staff", NULL, "NAME", "a member of staff"};
static const Option option_role = {"--role", NULL, "ROLE", "theirs: instructor or assistant"};
static const Option option_as_json = {"--json", NULL, NULL, "print JSON"};
static const Option option_revoke = {"--revoke", NULL, NULL,
                                     "end all their links, sessions and tokens instead"};

static void write_json(const Invitations *invitations) {
    json_t *list = json_array();
    VEC_EACH (each, invitations)
        json_array_append_new(list, json_pack("{sossss}", "id", json_text(each->id), "link",
                                              each->link, "token", each->token));
    print_json(list);
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    InviteOptions options = {call->operands, call_value(call, &option_all),
                             call_value(call, &option_roster), call_value(call, &option_staff),
                             call_value(call, &option_role)};
    Invitations invitations;
    int64_t count;
    if (call_value(call, &option_revoke))
        return app_revoke(&count, &call->caller, &options, error) &&
               (say("Links, sessions and tokens ended: %lld", (long long)count), true);
    if (!app_invite(&invitations, &call->caller, &options, error))
        return false;
    if (call_value(call, &option_as_json))
        write_json(&invitations);
    else
        VEC_EACH (each, &invitations)
            say("%s\n  link   %s\n  token  %s", text_shown(&call->arena, each->id), each->link,
                each->token);
    return true;
}

const Command command_invite = {
    .name = "invite",
    .operands = "[STUDENT...]",
    .most = SIZE_MAX,
    .summary = "make personal sign-in links and API tokens for the site",
    .description =
        "Prints a new link and a new token for each. A link signs in once. Neither is stored, so\n"
        "neither can be shown again. It works while `serve` runs.",
    .examples = "pargrade invite --all --json > invitations.json\n"
                "pargrade invite --staff 'Head TA' --role assistant\n"
                "pargrade invite 00123 --revoke",
    .options = (const Option *const[]){&option_all, &option_staff, &option_role, &option_as_json,
                                       &option_revoke, &option_roster, NULL},
    .choices = &(Choices){&option_role, (const char *const[]){"instructor", "assistant", NULL}},
    .run = run,
};
