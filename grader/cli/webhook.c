#include "cli/common.h"

#include "app/webhook.h"
#include "base/json.h"
#include "base/text.h"

static const Option option_all = {"--all", NULL, NULL, "every student who has a repository"};
static const Option option_as_json = {"--json", NULL, NULL, "print JSON"};
static const Option option_renew = {"--renew", NULL, NULL,
                                    "first replace all secrets, the course's and the students'"};

static void write_json(const Webhooks *webhooks) {
    json_t *list = json_array();
    VEC_EACH (each, webhooks)
        json_array_append_new(list, json_pack("{sossss}", "id", json_text(each->student), "url",
                                              each->url, "secret", each->secret));
    print_json(list);
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    WebhookOptions options = {call->operands, call_value(call, &option_all),
                              call_value(call, &option_renew)};
    Webhooks webhooks;
    if (!app_webhooks(&webhooks, &call->caller, &options, error))
        return false;
    if (call_value(call, &option_as_json))
        write_json(&webhooks);
    else
        VEC_EACH (each, &webhooks)
            say("%s\n  url     %s\n  secret  %s",
                each->student ? text_shown(&call->arena, each->student)
                              : "For an organization or group that only staff administer",
                each->url, each->secret);
    return true;
}

const Command command_webhook = {
    .name = "webhook",
    .operands = "[STUDENT...]",
    .most = SIZE_MAX,
    .summary = "show the URL and secret with which a git host tells the site of pushes",
    .description =
        "Enter them as a push webhook in GitHub, GitLab or Gitea, and `serve` sees a push at "
        "once.\n"
        "The course's own works for every repository. A student's works only for theirs, and is\n"
        "the one to use where they can read the webhook's settings.",
    .examples = "pargrade webhook\n"
                "pargrade webhook --all --json > webhooks.json",
    .options = (const Option *const[]){&option_all, &option_as_json, &option_renew, NULL},
    .run = run,
};
