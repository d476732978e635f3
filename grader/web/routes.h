// Every address of the site, with who may use it.
#ifndef WEB_ROUTES_H
#define WEB_ROUTES_H

#include "web/exchange.h"

typedef enum { OPEN_TO_ALL, FOR_MEMBERS, FOR_STUDENTS, FOR_STAFF_ONLY } Access;

// It sets the reply. False is an error, whose kind decides the status.
typedef bool Handler(Exchange *exchange, Error *error);

typedef struct Route {
    const char *method;
    const char *pattern; // "*" is one step of the path, and "**" at the end is all the rest
    Access access;
    Handler *handler;
    size_t largest_body;
} Route;

static inline bool route_writes(const Route *route) {
    return !string_equal(route->method, "GET");
}

// Ends with one whose method is NULL.
extern const Route ROUTES[];

// Sets the exchange's route and steps, or else refuses it.
void routes_find(Exchange *exchange);

Handler api_tasks, api_submit, api_submission, api_events;
Handler api_push;
Handler oidc_start, oidc_return, lti_login, lti_launch, lti_open, lti_keys;
Handler page_platform, post_platform;
Handler serve_asset, serve_health;
Handler serve_kit;
Handler page_sign_in, post_sign_in, post_sign_out, page_account, post_account;
Handler page_home, page_task, page_grade, page_leaderboard, post_submission, page_submission,
    part_of_submission, page_history, page_changes;
Handler page_marking_progress, page_marking, post_comment, post_removal, post_marks,
    serve_handed_in_file, page_alike, post_alike, page_deductions, post_deduction;
Handler page_own_requests, post_own_request, page_requests, page_request, post_answer, post_replay;
Handler post_feedback, serve_feedback_zip;
Handler page_dashboard, page_of_report;
Handler page_holds, post_decision, page_release, post_release, page_regrade, post_regrade,
    page_similarity, post_similarity, page_assistants, post_assistants, post_view_as;

// The platform's own pages send these, and they rely on no cookie.
static inline bool route_is_for_platform(const Route *route) {
    return route->handler == lti_login || route->handler == lti_launch;
}

// It may wait for another site.
static inline bool route_calls_out(const Route *route) {
    return route->handler == oidc_start || route->handler == oidc_return ||
           route->handler == lti_launch;
}

#endif
