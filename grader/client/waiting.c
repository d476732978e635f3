#include "client/waiting.h"

#include "base/clock.h"
#include "model/codec.h"

#include <math.h>

// In seconds.
static const double PATIENCE = 600, FIRST_PAUSE = 0.1, LONGEST_PAUSE = 5, BETWEEN_PLACES = 2;

typedef struct {
    const Login *login;
    const Notices *notices;
    const char *path;
    int64_t place; // as last told
    double told_at;
    bool told_running, told_visible;
    size_t ends;
} Wait;

static bool is_in_state(const json_t *json, const char *state) {
    return string_equal(json_get_text(json, "state"), state);
}

static bool look(ApiReply *out, const Wait *wait, Error *error) {
    return api_request(out, wait->login, &(ApiRequest){.path = wait->path}, error);
}

// The rest may wait for minutes in a rush.
static void tell_of_visible_runs(Wait *wait) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(api_reply_dispose) ApiReply reply;
    if (!look(&reply, wait, &ignored) || !is_in_state(reply.json, "running") ||
        !json_get_bool(reply.json, "visible_done"))
        return;
    Result result = result_from_json(&arena, json_object_get(reply.json, "result"));
    size_t passed = 0;
    VEC_EACH (run, &result.runs)
        passed += run->verdict == VERDICT_PASSED;
    if (result.ran && result.runs.count)
        notify(wait->notices, "so far %zu of %zu runs passed", passed, result.runs.count);
    wait->told_visible = true;
}

static void tell(const json_t *status, void *context) {
    Wait *wait = context;
    int64_t place = json_get_integer(status, "place");
    wait->ends += is_in_state(status, "done");
    if (place > 0 && place != wait->place && clock_seconds() > wait->told_at + BETWEEN_PLACES) {
        notify(wait->notices, "waiting, at place %lld in the queue", (long long)place);
        wait->place = place;
        wait->told_at = clock_seconds();
    }
    if (!is_in_state(status, "running"))
        return;
    if (!wait->told_running)
        notify(wait->notices, "running");
    wait->told_running = true;
    if (!wait->told_visible)
        tell_of_visible_runs(wait);
}

// Events only save asking again and again, so their failure is none.
static void listen_until_done(Wait *wait) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(api_reply_dispose) ApiReply reply;
    SCOPED(string_dispose) char *path = xformat("%s/events", wait->path);
    api_request(&reply, wait->login, &(ApiRequest){.path = path, .on_event = tell, .context = wait},
                &ignored);
}

bool wait_until_done(json_t **out, const Login *login, const char *id, const Notices *notices,
                     Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Wait wait = {login, notices, arena_format(&arena, "/submissions/%s", url_escaped(&arena, id)),
                 .told_at = -INFINITY};
    double lost_at = INFINITY, pause = FIRST_PAUSE;
    for (;;) {
        SCOPED(api_reply_dispose) ApiReply reply;
        bool answered = look(&reply, &wait, error);
        if (answered && is_in_state(reply.json, "done"))
            return (*out = json_incref(reply.json));
        if (!answered && ((error->kind != ERROR_SYSTEM && reply.status != 429) ||
                          clock_seconds() > lost_at + PATIENCE))
            return false;
        if (!answered && isinf(lost_at))
            notify(notices, "%s; waiting for it to come back", error_text(error));
        lost_at = answered ? INFINITY : fmin(lost_at, clock_seconds());
        if (answered) {
            tell(reply.json, &wait);
            listen_until_done(&wait);
        }
        // Only the first end that is announced is asked for at once.
        clock_sleep(wait.ends == 1 && answered ? 0 : pause);
        wait.ends += wait.ends == 1;
        pause = fmin(2 * pause, LONGEST_PAUSE);
    }
}
