#include "web/routes.h"

#include "app/site_platform.h"
#include "app/webhook.h"

#include <string.h>

enum { LARGEST_LAUNCH = 256 * 1024 };
enum { LARGEST_MARKING = 256 * 1024 };

const Route ROUTES[] = {
    {"GET", "/health", OPEN_TO_ALL, serve_health, 0},
    {"GET", "/assets/**", OPEN_TO_ALL, serve_asset, 0},
    {"GET", SIGN_IN_PATH "*", OPEN_TO_ALL, page_sign_in, 0},
    {"POST", SIGN_IN_PATH "*", OPEN_TO_ALL, post_sign_in, LARGEST_FORM},

    {"GET", OIDC_START_PATH, OPEN_TO_ALL, oidc_start, 0},
    {"GET", OIDC_RETURN_PATH, OPEN_TO_ALL, oidc_return, 0},
    {"GET", LTI_LOGIN_PATH, OPEN_TO_ALL, lti_login, 0},
    {"POST", LTI_LOGIN_PATH, OPEN_TO_ALL, lti_login, LARGEST_FORM},
    {"POST", LTI_LAUNCH_PATH, OPEN_TO_ALL, lti_launch, LARGEST_LAUNCH},
    {"POST", "/lti/open", OPEN_TO_ALL, lti_open, LARGEST_FORM},
    {"GET", LTI_KEYS_PATH, OPEN_TO_ALL, lti_keys, 0},
    {"GET", "/staff/platform", FOR_STAFF_ONLY, page_platform, 0},
    {"POST", "/staff/platform", FOR_STAFF_ONLY, post_platform, LARGEST_FORM},

    {"GET", "/", FOR_MEMBERS, page_home, 0},
    {"POST", "/sign-out", FOR_MEMBERS, post_sign_out, LARGEST_FORM},
    {"GET", "/account", FOR_MEMBERS, page_account, 0},
    {"POST", "/account", FOR_MEMBERS, post_account, LARGEST_FORM},
    {"GET", "/tasks/*", FOR_MEMBERS, page_task, 0},
    {"GET", "/tasks/*/kit", FOR_MEMBERS, serve_kit, 0},
    {"GET", "/tasks/*/grade", FOR_STUDENTS, page_grade, 0},
    {"GET", "/tasks/*/history", FOR_STUDENTS, page_history, 0},
    {"GET", "/tasks/*/leaderboard", FOR_MEMBERS, page_leaderboard, 0},
    {"POST", "/tasks/*/submissions", FOR_STUDENTS, post_submission, LARGEST_UPLOAD},
    {"GET", "/submissions/*", FOR_MEMBERS, page_submission, 0},
    {"GET", "/submissions/*/result", FOR_MEMBERS, part_of_submission, 0},
    {"GET", "/submissions/*/changes", FOR_MEMBERS, page_changes, 0},

    {"GET", "/staff", FOR_STAFF_ONLY, page_dashboard, 0},
    {"GET", "/staff/assistants", FOR_STAFF_ONLY, page_assistants, 0},
    {"POST", "/staff/assistants", FOR_STAFF_ONLY, post_assistants, LARGEST_FORM},
    {"POST", "/staff/view-as", FOR_STAFF_ONLY, post_view_as, LARGEST_FORM},
    {"GET", "/staff/tasks/*/holds", FOR_STAFF_ONLY, page_holds, 0},
    {"POST", "/staff/tasks/*/decisions", FOR_STAFF_ONLY, post_decision, LARGEST_FORM},
    {"GET", "/staff/tasks/*/regrade", FOR_STAFF_ONLY, page_regrade, 0},
    {"POST", "/staff/tasks/*/regrade", FOR_STAFF_ONLY, post_regrade, LARGEST_FORM},
    {"GET", "/staff/tasks/*/similarity/**", FOR_STAFF_ONLY, page_similarity, 0},
    {"POST", "/staff/tasks/*/similarity", FOR_STAFF_ONLY, post_similarity, LARGEST_FORM},
    {"GET", "/staff/tasks/*/release", FOR_STAFF_ONLY, page_release, 0},
    {"POST", "/staff/tasks/*/release", FOR_STAFF_ONLY, post_release, LARGEST_FORM},
    {"POST", "/staff/tasks/*/feedback", FOR_STAFF_ONLY, post_feedback, LARGEST_FORM},
    {"GET", "/staff/tasks/*/feedback.zip", FOR_STAFF_ONLY, serve_feedback_zip, 0},
    {"GET", "/staff/tasks/*/**", FOR_STAFF_ONLY, page_of_report, 0},

    {"GET", "/staff/marking/*", FOR_STAFF_ONLY, page_marking_progress, 0},
    {"GET", "/staff/marking/*/*", FOR_STAFF_ONLY, page_marking, 0},
    {"GET", "/staff/marking/*/*/file", FOR_STAFF_ONLY, serve_handed_in_file, 0},
    {"POST", "/staff/marking/*/*/comments", FOR_STAFF_ONLY, post_comment, LARGEST_MARKING},
    {"POST", "/staff/marking/*/*/removals", FOR_STAFF_ONLY, post_removal, LARGEST_FORM},
    {"POST", "/staff/marking/*/*/marks", FOR_STAFF_ONLY, post_marks, LARGEST_MARKING},
    {"GET", "/staff/marking/*/*/alike/*", FOR_STAFF_ONLY, page_alike, 0},
    {"POST", "/staff/marking/*/*/alike/*", FOR_STAFF_ONLY, post_alike, LARGEST_MARKING},
    {"GET", "/staff/deductions/*", FOR_STAFF_ONLY, page_deductions, 0},
    {"POST", "/staff/deductions/*", FOR_STAFF_ONLY, post_deduction, LARGEST_MARKING},
    {"GET", "/tasks/*/requests", FOR_STUDENTS, page_own_requests, 0},
    {"POST", "/tasks/*/requests", FOR_STUDENTS, post_own_request, LARGEST_MARKING},
    {"POST", "/tasks/*/requests/*", FOR_STUDENTS, post_own_request, LARGEST_MARKING},
    {"GET", "/staff/requests/*", FOR_STAFF_ONLY, page_requests, 0},
    {"GET", "/staff/requests/*/*", FOR_STAFF_ONLY, page_request, 0},
    {"POST", "/staff/requests/*/*", FOR_STAFF_ONLY, post_answer, LARGEST_MARKING},
    {"POST", "/staff/requests/*/*/replay", FOR_STAFF_ONLY, post_replay, LARGEST_FORM},

    {"GET", "/api/v1/tasks", FOR_MEMBERS, api_tasks, 0},
    {"POST", "/api/v1/tasks/*/submissions", FOR_STUDENTS, api_submit, LARGEST_UPLOAD},
    {"GET", "/api/v1/submissions/*", FOR_MEMBERS, api_submission, 0},
    {"GET", "/api/v1/submissions/*/events", FOR_MEMBERS, api_events, 0},
    {"POST", WEBHOOK_PATH, OPEN_TO_ALL, api_push, LARGEST_WEBHOOK},
    {"POST", WEBHOOK_PATH "/**", OPEN_TO_ALL, api_push, LARGEST_WEBHOOK},
    {0},
};

static bool matches(Strings *steps, Arena *arena, const char *pattern, const char *path) {
    *steps = (Strings){0};
    while (*pattern && *path) {
        if (*pattern != '*') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        bool takes_rest = pattern[1] == '*';
        size_t length = takes_rest ? strlen(path) : strcspn(path, "/");
        *VEC_ADD(arena, steps) = arena_copy(arena, path, length);
        pattern += 1 + takes_rest;
        path += length;
    }
    return !*pattern && !*path;
}

void routes_find(Exchange *exchange) {
    const char *method = string_equal(exchange->method, "HEAD") ? "GET" : exchange->method,
               *other = NULL;
    for (const Route *route = ROUTES; route->method; route++) {
        if (!matches(&exchange->steps, &exchange->arena, route->pattern, exchange->path))
            continue;
        if (string_equal(route->method, method)) {
            exchange->route = route;
            return;
        }
        other =
            other ? arena_format(&exchange->arena, "%s, %s", other, route->method) : route->method;
    }
    if (other)
        reply_header(exchange, "Allow", "%s", other);
    reply_refusal(exchange, other ? 405 : 404,
                  other ? "this address does not take that method" : "there is no such page");
}
