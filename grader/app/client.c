#include "app/client.h"

#include "app/site.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "client/address.h"
#include "client/logins.h"
#include "client/sending.h"
#include "client/waiting.h"
#include "client/work.h"
#include "course/kit.h"
#include "kit/kit.h"
#include "model/codec.h"
#include "model/token.h"

#include <glib.h>

// All are NULL outside a kit.
typedef struct {
    const char *folder, *task, *server;
} KitAtHand;

static const char *copy_of(Arena *arena, const char *text) {
    return text ? arena_strdup(arena, text) : NULL;
}

// A damaged kit does not stop a call that needs nothing from it.
static bool find_kit(KitAtHand *out, Caller *caller, bool is_needed, Error *error) {
    SCOPED(json_dispose) json_t *record = NULL;
    const char *folder = caller->course ? caller->course : kit_find_above(caller->arena);
    *out = (KitAtHand){0};
    if (folder && !fs_is_folder(folder))
        return fail_input(error, "%s is no folder; -C takes a kit's",
                          text_shown(caller->arena, folder));
    if (!is_needed || !folder || !kit_is_at(folder))
        return true;
    if (!kit_read_record(&record, folder, error))
        return false;
    *out = (KitAtHand){folder, copy_of(caller->arena, json_get_text(record, "task")),
                       copy_of(caller->arena, json_get_text(record, "server"))};
    return true;
}

static bool find_only_login(const char **out, Arena *arena, Error *error) {
    SCOPED(json_dispose) json_t *logins = NULL;
    SCOPED(buf_dispose) Buf all = {0};
    const char *address;
    const json_t *token;
    if (!logins_read(&logins, error))
        return false;
    json_object_foreach (logins, address, token)
        buf_format(&all, "\n  %s", *out = text_shown(arena, address));
    return json_object_size(logins) == 1 ||
           fail_input(error, "name the course's site with --server URL%s%s",
                      all.size ? "; you have logged in to" : "", buf_text(&all));
}

// As it is written.
static bool find_site(const char **out, Caller *caller, const char *server, Error *error) {
    KitAtHand kit;
    if (!find_kit(&kit, caller, !server, error))
        return false;
    *out = server ? server : kit.server;
    if (*out && strstr(*out, SIGN_IN_PATH))
        return fail_input(error,
                          "that is a sign-in link; open it in a browser, and make a token on "
                          "your account's page");
    return *out || find_only_login(out, caller->arena, error);
}

bool app_choose_site(const char **out, Caller *caller, const char *server, Error *error) {
    return find_site(out, caller, server, error) && address_read(out, caller->arena, *out, error);
}

static bool find_saved_token(Login *login, Arena *arena, bool has_other, Error *error) {
    SCOPED(json_dispose) json_t *logins = NULL;
    if (!logins_read(&logins, error))
        return false;
    login->token = copy_of(arena, json_get_text(logins, login->address));
    if (!login->token && has_other)
        return fail_input(error,
                          "the token was not made by %s, so it is not sent there; name your "
                          "course's site with --server URL",
                          login->address);
    return login->token || fail_input(error,
                                      "no token is saved for %s; if that is your course's site, "
                                      "use `pargrade login %s`",
                                      login->address, login->address);
}

// Anybody can write a kit, so a token goes to a site that the user has not named only if it has
// that site's mark.
static bool find_login(Login *out, Caller *caller, const SiteChoice *site, bool may_recall,
                       Error *error) {
    Arena *arena = caller->arena;
    const char *written;
    *out = (Login){.token = site->token};
    if (!find_site(&written, caller, site->server, error) ||
        !address_read(&out->address, arena, written, error))
        return false;
    bool belongs =
        site->token && (site->server || string_ends_with(site->token, token_mark(arena, written)));
    if (!belongs && !may_recall)
        return fail_input(error,
                          "the token was not made by %s, so it is not sent there; name your "
                          "course's site, as in `pargrade login URL`",
                          out->address);
    return (belongs || find_saved_token(out, arena, site->token, error)) &&
           (g_regex_match_simple("^[A-Za-z0-9._~+/=-]{1,1000}\\z", out->token, 0, 0) ||
            fail_input(error, "that is not a token; copy one from your account's page at %s",
                       out->address));
}

bool app_log_in(const char **file, Caller *caller, const SiteChoice *site, Error *error) {
    SCOPED(api_reply_dispose) ApiReply reply = {0};
    Login login;
    *file = logins_path(caller->arena);
    return find_login(&login, caller, site, false, error) &&
           api_request(&reply, &login, &(ApiRequest){.path = "/tasks"}, error) &&
           logins_set(login.address, login.token, error);
}

bool app_log_out(Caller *caller, const char *server, Error *error) {
    const char *address;
    return app_choose_site(&address, caller, server, error) && logins_set(address, NULL, error);
}

// A lone operand is the path in a kit, unless it is the kit's task. Elsewhere it is the task.
static bool find_work(const char **task, const char **path, Caller *caller,
                      const HandInOptions *options, Error *error) {
    const char *lone = options->path, *here = path_resolve(caller->arena, ".");
    KitAtHand kit;
    *task = options->task;
    *path = options->path;
    if (!find_kit(&kit, caller, !options->task, error))
        return false;
    if (options->task)
        return true;
    *task = kit.task ? kit.task : lone;
    *path = !kit.task ? here : !lone || string_equal(lone, kit.task) ? kit.folder : lone;
    if (!kit.task && (!lone || !here || fs_exists(lone) ||
                      string_equal(here, path_resolve(caller->arena, g_get_home_dir()))))
        return fail_input(error, "this is no kit, so name the task and the work: pargrade submit "
                                 "TASK PATH");
    return true;
}

bool app_hand_in(Submission *out, Caller *caller, const HandInOptions *options, Error *error) {
    const char *path;
    Login login;
    SentFile file;
    *out = (Submission){.is_trial = options->is_trial, .own_run = options->own_run};
    return find_work(&out->task, &path, caller, options, error) &&
           find_login(&login, caller, &options->site, true, error) &&
           work_pack(&file, caller->arena, path, &caller->notices, error) &&
           send_submission(out, caller->arena, &login, file, &caller->notices, error);
}

static void release_json(void *json) {
    json_decref(json);
}

static Ending ending_of(const Grade *grade) {
    return result_has_failure(&grade->tests) ? ENDED_IN_FAILURE
           : grade->complete                 ? ENDED_WELL
                                             : ENDED_INCOMPLETE;
}

bool app_await_result(SiteResult *out, Caller *caller, const SiteChoice *site, const char *id,
                      Error *error) {
    SCOPED(json_dispose) json_t *submission = NULL;
    Login login;
    if (!find_login(&login, caller, site, true, error) ||
        !wait_until_done(&submission, &login, id, &caller->notices, error))
        return false;
    json_t *result = json_object_get(submission, "result");
    if (!json_is_object(result))
        return fail(error, "%s gave no result; tell the staff", login.address);
    arena_adopt(caller->arena, json_incref(result), release_json);
    json_object_del(submission, "result");
    json_object_set(result, "submission", submission);
    *out = (SiteResult){student_view_from_json(caller->arena, result).grade, result,
                        json_get_bool(submission, "trial"), json_get_bool(submission, "counts"),
                        ENDED_WELL};
    out->ending = ending_of(&out->grade);
    return true;
}
