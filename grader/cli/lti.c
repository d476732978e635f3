#include "cli/common.h"

#include "app/lti.h"
#include "base/text.h"

static const Option option_url = {"--url", NULL, "URL",
                                  "the address that students open (default: that of `serve`)"};
static const Option option_as_json = {"--json", NULL, NULL, "print the status as JSON"};

static json_t *placement(const char *name, const char *message) {
    return json_pack("{ssss}", "placement", name, "message_type", message);
}

static void print_for_canvas(const ToolRegistration *tool, const Notices *notices) {
    json_t *scopes = json_array(), *menu = placement("course_navigation", "LtiResourceLinkRequest");
    for (const char *const *scope = tool->scopes; *scope; scope++)
        json_array_append_new(scopes, json_string(*scope));
    json_put_text(menu, "windowTarget", "_blank");
    json_t *settings = json_pack("{sos[ooo]}", "text", json_text(tool->title), "placements", menu,
                                 placement("assignment_selection", "LtiDeepLinkingRequest"),
                                 placement("link_selection", "LtiDeepLinkingRequest"));
    notify(notices,
           "paste this under Admin, Developer Keys, + LTI Key, with the method Paste JSON, "
           "and give %s as the redirect URI",
           tool->launch_url);
    print_json(json_pack("{sosssssssssos{ss}s[{ssssssso}]}", "title", json_text(tool->title),
                         "description", "Hand in parallel programs, and see their results",
                         "oidc_initiation_url", tool->login_url, "target_link_uri",
                         tool->launch_url, "public_jwk_url", tool->keys_url, "scopes", scopes,
                         "custom_fields", "sections", "$com.instructure.User.sectionNames",
                         "extensions", "platform", "canvas.instructure.com", "domain", tool->host,
                         "privacy_level", "public", "settings", settings));
}

static void print_for_moodle(const ToolRegistration *tool) {
    const char *const fields[][2] = {
        {"Tool name", tool->title},
        {"Tool URL", tool->launch_url},
        {"LTI version", "LTI 1.3"},
        {"Public key type", "Keyset URL"},
        {"Public keyset", tool->keys_url},
        {"Initiate login URL", tool->login_url},
        {"Redirection URI(s)", tool->launch_url},
        {"Default launch container", "New window"},
        {"Supports Deep Linking", "yes"},
        {"IMS LTI Assignment and Grade Services", "Use this service for grade sync only"},
        {"IMS LTI Names and Role Provisioning", "Use this service"},
        {"Share launcher's name with tool", "Always"},
        {"Share launcher's email with tool", "Always"},
        {"Accept grades from the tool", "As specified in Deep Linking definition"}};
    say("Under Site administration, Plugins, External tool, Manage tools, configure a tool "
        "manually:\n");
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        say("  %-39s %s", fields[i][0], fields[i][1]);
}

static json_t *column_as_json(const ColumnStatus *column) {
    json_t *list = json_array();
    VEC_EACH (each, &column->outstanding)
        json_array_append_new(
            list, json_pack("{sosssososo}", "id", json_text(each->id), "state",
                            score_standing_name(each->standing), "score",
                            each->has_score ? json_number(each->score) : json_null(), "earlier",
                            each->has_earlier ? json_number(each->earlier) : json_null(), "trouble",
                            json_text(each->trouble)));
    return json_pack("{sosbsIsIso}", "task", json_text(column->task), "linked", column->has_column,
                     "arrived", (json_int_t)column->arrived, "unreleased",
                     (json_int_t)column->unreleased, "outstanding", list);
}

static json_t *status_as_json(const PlatformStatus *status) {
    json_t *columns = json_array(), *unmatched = json_array();
    VEC_EACH (column, &status->columns)
        json_array_append_new(columns, column_as_json(column));
    VEC_EACH (who, &status->unmatched)
        json_array_append_new(unmatched, json_text(*who));
    return json_pack("{sbsIsIsososo}", "launched", status->has_launched, "students",
                     (json_int_t)status->students, "staff", (json_int_t)status->staff, "trouble",
                     json_text(status->trouble), "unmatched", unmatched, "columns", columns);
}

static void print_column(const ColumnStatus *column) {
    if (!column->has_column)
        say("%s: no link with a grade is known", column->task);
    else
        say("%s: %zu of %zu arrived, %zu not released", column->task, column->arrived,
            column->students, column->unreleased);
    VEC_EACH (each, &column->outstanding)
        say("  %s: %s. %s", each->id, score_standing_name(each->standing),
            each->trouble ? each->trouble : score_standing_text(each->standing));
}

static void print_status(const PlatformStatus *status) {
    if (status->has_launched)
        say("%s: %zu student%s, %zu on the staff", status->course, status->students,
            text_plural(status->students), status->staff);
    else
        say("Nobody has opened the tool from %s yet.", status->course);
    if (status->trouble)
        say("Its lists cannot be read: %s", status->trouble);
    VEC_EACH (who, &status->unmatched)
        say("In no roster: %s", *who);
    VEC_EACH (column, &status->columns)
        print_column(column);
}

static bool show_status(Ending *ending, Call *call, bool retries, Error *error) {
    PlatformStatus status;
    if (!app_platform_status(&status, &call->caller, retries, error))
        return false;
    if (call_value(call, &option_as_json))
        print_json(status_as_json(&status));
    else
        print_status(&status);
    *ending = status.trouble ? ENDED_INCOMPLETE : ENDED_WELL;
    VEC_EACH (column, &status.columns)
        *ending = column->outstanding.count ? ENDED_INCOMPLETE : *ending;
    return true;
}

static bool run(Ending *ending, Call *call, Error *error) {
    const char *word = call->operands.items[0];
    ToolRegistration tool;
    *ending = ENDED_WELL;
    if (string_equal(word, "status") || string_equal(word, "retry"))
        return show_status(ending, call, string_equal(word, "retry"), error);
    if (!string_equal(word, "canvas") && !string_equal(word, "moodle"))
        return fail_input(error, "`lti` takes canvas, moodle, status or retry, and not \"%s\"",
                          text_shown(&call->arena, word));
    if (!app_tool_registration(&tool, &call->caller, call_value(call, &option_url), error))
        return false;
    if (string_equal(word, "canvas"))
        print_for_canvas(&tool, &call->caller.notices);
    else
        print_for_moodle(&tool);
    return true;
}

const Command command_lti = {
    .name = "lti",
    .operands = "canvas|moodle|status|retry",
    .least = 1,
    .most = 1,
    .summary = "show what to enter in Canvas or Moodle, and which scores have not arrived there",
    .description =
        "`canvas` and `moodle` print the tool's registration. Put the client id that the platform\n"
        "then gives under `lti` in course.yaml. `status` lists the scores that have not arrived,\n"
        "and `retry` has `serve` read the platform's lists and send what has failed now.",
    .examples = "pargrade lti canvas --url https://grader.example.edu/hpc\n"
                "pargrade lti status",
    .options = (const Option *const[]){&option_url, &option_as_json, NULL},
    .run = run,
};
