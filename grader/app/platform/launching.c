#include "app/site_platform.h"

#include "app/class/enrolment.h"
#include "app/platform/people.h"
#include "app/platform/process.h"
#include "app/site/state.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/url.h"
#include "platform/jwt.h"
#include "store/serving.h"
#include "store/tokens.h"

enum { LINK_SECONDS = 3600, SECONDS_TO_ENROL = 20 };

static const LtiSettings *settings_of(const Visit *visit) {
    return visit->site ? visit->shared->loaded.course->lti : NULL;
}

const char *visit_platform_name(const Visit *visit) {
    return settings_of(visit) ? settings_of(visit)->name : NULL;
}

const char *visit_platform_origins(const Visit *visit) {
    Buf origins = {0};
    if (!settings_of(visit))
        return NULL;
    strings_join(&origins, &settings_of(visit)->origins, " ");
    return buf_finish(&origins, visit->arena);
}

static bool open_tool(LtiTool *out, Visit *visit, const char *site_url, Error *error) {
    *out = (LtiTool){visit->arena, visit->site->handshakes, settings_of(visit),
                     arena_format(visit->arena, "%s" LTI_LAUNCH_PATH, site_url)};
    return out->settings || fail_not_found(error, NO_PLATFORM);
}

bool app_tool_keys(const json_t **out, Visit *visit, Error *error) {
    return settings_of(visit)
               ? jwt_public_keys(out, visit->arena, platform_key_path(visit->arena, visit->store),
                                 error)
               : fail_not_found(error, NO_PLATFORM);
}

bool app_begin_launch(const char **url, Visit *visit, const char *site_url,
                      const LaunchRequest *request, Error *error) {
    LtiTool tool;
    LoginRequest login = {request->issuer, request->client_id, request->login_hint,
                          request->message_hint};
    return open_tool(&tool, visit, site_url, error) && launch_begin(url, &tool, &login, error);
}

static bool note_url(Visit *visit, ServingFact fact, const char *url, Error *error) {
    const char *former;
    return serving_get(&former, visit->arena, visit->store, fact, error) &&
           (!url || string_equal(url, former) ||
            (serving_set(visit->store, fact, url, error) &&
             platform_ask_for_lists(visit->store, error)));
}

static bool note_course(Visit *visit, const Launch *launch, Error *error) {
    return platform_link(visit->store, settings_of(visit), error) &&
           note_url(visit, SERVING_MEMBERS_URL, launch->members_url, error) &&
           note_url(visit, SERVING_COLUMNS_URL, launch->columns_url, error);
}

// A link still has the old name of a task that was renamed, but its column has the new one.
static bool note_column(const char **task, Visit *visit, const Launch *launch, Error *error) {
    PlatformColumns known;
    *task = launch->task;
    if (!launch->column_url)
        return true;
    PlatformColumn column = {url_path(visit->arena, launch->column_url), launch->column_url, *task};
    bool is_named = course_files_find(&visit->shared->loaded, *task);
    if (!platform_columns(&known, visit->arena, visit->store, error))
        return false;
    VEC_EACH (each, &known)
        if (string_equal(each->path, column.path) &&
            (!is_named || string_equal(each->task, *task))) {
            *task = each->task;
            return true;
        }
    return !is_named || platform_put_column(visit->store, &column, error);
}

// The list decides who is in the class: a teacher who looks as a student does not join it.
static bool note_person(PlatformAccount *out, Visit *visit, const PlatformUser *user,
                        Error *error) {
    if (!platform_account_of_user(out, visit->arena, visit->store, user->user, error))
        return false;
    if (out->person.role == user->role)
        return true;
    return platform_ask_for_lists(visit->store, error) &&
           ((out->was_listed && out->person.role != AS_NOBODY) ||
            (people_place(out, visit->arena, visit->store, settings_of(visit), user, false,
                          error) &&
             people_write_roster(visit->store, visit->shared->loaded.course, error)));
}

static bool note_launch(PlatformAccount *account, const char **task, Visit *visit,
                        const Launch *launch, Error *error) {
    return store_begin(visit->store, error) && note_course(visit, launch, error) &&
           note_column(task, visit, launch, error) &&
           note_person(account, visit, &launch->user, error) && store_commit(visit->store, error);
}

static bool has_platform_roster(bool *out, Visit *visit, Error *error) {
    *out = false;
    VEC_EACH (entry, &visit->shared->loaded.tasks) {
        Class class;
        if (!records_class(&class, visit->arena, visit->store, entry->task->name, error))
            return false;
        *out = *out ||
               (class.roster_path && string_equal(path_name(class.roster_path), PLATFORM_ROSTER));
    }
    return true;
}

// `serve` takes a moment to read a roster that has changed.
static bool wait_for_place(Launched *out, Visit *visit, bool is_student, Error *error) {
    const char *id = out->person.id;
    double end = clock_seconds() + SECONDS_TO_ENROL;
    for (bool is_coming = false;; clock_sleep(0.2)) {
        if (!tokens_find(&out->person, visit->arena, visit->store, TOKEN_FOR_LINK, out->link,
                         error))
            return false;
        if (out->person.role != AS_NOBODY)
            return true;
        if (is_student && !is_coming && !has_platform_roster(&is_coming, visit, error))
            return false;
        if (!is_coming)
            return fail_forbidden(error, "the roster has no student \"%s\"; tell the staff",
                                  text_shown(visit->arena, id));
        if (clock_seconds() > end)
            return fail_busy(error, "you are being added to the class; open the link again in a "
                                    "minute, and tell the staff if that does not help");
    }
}

static const char *title_of(Arena *arena, const Task *task) {
    return arena_strdup(arena, task->title && task->title[0] ? task->title : task->name);
}

static bool offer_tasks(Launched *out, Visit *visit, const LtiTool *tool, const Launch *launch,
                        Error *error) {
    Arena *arena = visit->arena;
    if (!person_is_staff(&out->person))
        return fail_forbidden(error, "only staff can add a task to the course");
    out->return_url = launch->return_url;
    VEC_EACH (entry, &visit->shared->loaded.tasks) {
        const Task *task = entry->task;
        Policy policy = course_policy(task->course, task->name);
        TaskLink link = {task->name, title_of(arena, task),
                         task->max_score + policy_rubric_points(&policy)};
        TaskOffer *offer = VEC_ADD(arena, &out->offers);
        *offer = (TaskOffer){link.task, link.title, link.max_score, NULL};
        if (!jwt_sign(&offer->answer, arena, platform_key_path(arena, visit->store),
                      launch_choice(tool, launch, &link), error))
            return false;
    }
    return true;
}

static bool find_task(Launched *out, Visit *visit, const char *name, Error *error) {
    const LoadedTask *entry = course_files_find(&visit->shared->loaded, name);
    if (name && !entry)
        return fail_not_found(error,
                              "this link is for \"%s\", which is no task of the course; the "
                              "staff should choose its task again",
                              text_shown(visit->arena, name));
    out->task = entry ? name : NULL;
    out->title = entry ? title_of(visit->arena, entry->task) : NULL;
    return true;
}

// A student is led to the list of tasks until this one has opened for their section.
static bool hide_unopened(Launched *out, const Visit *visit, Error *error) {
    Visit own = *visit;
    GradedTask graded;
    own.person = out->person;
    if (!out->task || visit_task(&graded, &(const Member *){NULL}, &own, out->task, error))
        return true;
    out->task = out->title = NULL;
    return error->kind == ERROR_NOT_FOUND;
}

bool app_launch(Launched *out, Visit *visit, const char *site_url, const char *state,
                const char *token, Error *error) {
    LtiTool tool;
    Launch launch;
    PlatformAccount account;
    const char *task;
    *out = (Launched){0};
    if (!open_tool(&tool, visit, site_url, error) ||
        !launch_finish(&launch, &tool, state, token, error))
        return false;
    if (launch.user.role == AS_NOBODY)
        return fail_forbidden(error,
                              "this is for the course's students, assistants and teachers, "
                              "and %s does not call you one of them; nor is a test student",
                              tool.settings->name);
    if (!note_launch(&account, &task, visit, &launch, error))
        return false;
    out->person = (Person){launch.user.role, account.person.id, launch.user.name};
    if (launch.return_url)
        return offer_tasks(out, visit, &tool, &launch, error);
    return find_task(out, visit, task, error) &&
           tokens_make(&out->link, visit->arena, visit->store, TOKEN_FOR_LINK, &out->person,
                       clock_unix_time() + LINK_SECONDS, error) &&
           wait_for_place(out, visit, account.person.role == AS_STUDENT, error) &&
           hide_unopened(out, visit, error);
}
