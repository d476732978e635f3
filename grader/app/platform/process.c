#include "app/platform/process.h"

#include "app/platform/outbox.h"
#include "app/platform/people.h"
#include "base/clock.h"
#include "base/closing.h"
#include "base/random.h"
#include "base/text.h"
#include "base/url.h"
#include "platform/jwt.h"
#include "platform/oidc.h"
#include "store/serving.h"
#include "store/tokens.h"

#include <math.h>

// In seconds.
static const double TICK = 0.25, BETWEEN_LISTS = 300, LEAST_BETWEEN_LISTS = 2, BETWEEN_ROUNDS = 300,
                    LONGEST_PAUSE = 60, LONGEST_ASKED_PAUSE = 3600;
// Reading the grades takes at most one part in so many of the time.
static const double REST = 10;

typedef struct {
    const Notices *notices;
    const CourseFiles *loaded;
    Store *store;
    Services services;
    Buf wanted;               // SERVING_LISTS_WANTED, when they were last read
    double listed, next_list; // by clock_seconds
    int64_t version;          // of the store, at the last round
    double not_before, next_round;
    unsigned failures; // of the platform as a whole, in a row
} Courier;

static void courier_dispose(Courier *courier) {
    services_dispose(&courier->services);
    buf_dispose(&courier->wanted);
}

const char *platform_key_path(Arena *arena, const Store *store) {
    return path_join(arena, store->folder, "lti-key");
}

static const char *mark_of(Arena *arena, const LtiSettings *settings) {
    return arena_format(arena, "%s %s", settings->token_url, settings->number);
}

bool platform_is_linked(bool *out, Store *store, const LtiSettings *settings, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *stored;
    bool was_read = serving_get(&stored, &arena, store, SERVING_PLATFORM, error);
    *out = string_equal(stored, mark_of(&arena, settings));
    return was_read;
}

bool platform_link(Store *store, const LtiSettings *settings, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    bool is_linked;
    return platform_is_linked(&is_linked, store, settings, error) &&
           (is_linked || (platform_forget_all(store, error) &&
                          serving_set(store, SERVING_MEMBERS_URL, NULL, error) &&
                          serving_set(store, SERVING_COLUMNS_URL, NULL, error) &&
                          serving_set(store, SERVING_PLATFORM, mark_of(&arena, settings), error)));
}

bool platform_ask_for_lists(Store *store, Error *error) {
    Digest mark;
    return random_digest(&mark, error) && serving_set(store, SERVING_LISTS_WANTED, mark.hex, error);
}

// What a launch has stored for a column wins, as does one that it stores meanwhile.
static bool read_columns(Courier *courier, Arena *arena, const char *url, Error *error) {
    SCOPED(map_dispose) Map is_known = {0};
    SCOPED(map_dispose) Map is_listed = {0};
    PlatformColumns known;
    ListedColumns listed;
    if (!platform_columns(&known, arena, courier->store, error) ||
        !services_columns(&listed, arena, &courier->services, url, error))
        return false;
    VEC_EACH (column, &known)
        map_put(&is_known, column->path, true);
    VEC_EACH (each, &listed) {
        PlatformColumn column = {url_path(arena, each->url), each->url, each->task};
        map_put(&is_listed, column.path, true);
        if (!map_get(&is_known, column.path) && course_files_find(courier->loaded, column.task) &&
            !platform_put_column(courier->store, &column, error))
            return false;
    }
    VEC_EACH (column, &known)
        if (!map_get(&is_listed, column->path) &&
            !platform_remove_column(courier->store, column->path, error))
            return false;
    return true;
}

static bool read_lists(Courier *courier, Arena *arena, Error *error) {
    const char *members_url, *columns_url;
    if (!serving_get(&members_url, arena, courier->store, SERVING_MEMBERS_URL, error) ||
        !serving_get(&columns_url, arena, courier->store, SERVING_COLUMNS_URL, error))
        return false;
    if (members_url && !people_read_list(courier->store, &courier->services, members_url, error))
        return false;
    return (!columns_url || read_columns(courier, arena, columns_url, error)) &&
           (members_url ||
            fail(error, "the platform does not offer its list of members; turn Names "
                        "and Roles on in the tool's registration"));
}

// Students who have come by a launch get their place also while the lists cannot be read.
static bool keep_lists(Courier *courier, Arena *arena, Error *error) {
    SCOPED(error_dispose) Error trouble = {0};
    const char *wanted, *former;
    if (!serving_get(&wanted, arena, courier->store, SERVING_LISTS_WANTED, error))
        return false;
    bool is_wanted = wanted && !string_equal(wanted, buf_text(&courier->wanted));
    if (clock_seconds() < (is_wanted ? courier->listed + LEAST_BETWEEN_LISTS : courier->next_list))
        return true;
    buf_resize(&courier->wanted, 0);
    buf_add_text(&courier->wanted, wanted ? wanted : "");
    const char *text = read_lists(courier, arena, &trouble) ? NULL : error_text(&trouble);
    store_roll_back(courier->store);
    courier->listed = clock_seconds();
    courier->next_list = courier->listed + (text ? LONGEST_PAUSE : BETWEEN_LISTS);
    courier->next_round = 0;
    if (!serving_get(&former, arena, courier->store, SERVING_PLATFORM_TROUBLE, error))
        return false;
    if (text && !string_equal(text, former))
        notify(courier->notices, "the platform's lists cannot be read: %s", text);
    return serving_set(courier->store, SERVING_PLATFORM_TROUBLE, text, error) &&
           people_write_roster(courier->store, courier->loaded->course, error);
}

static bool send_column(SendingRound *round, Arena *arena, Courier *courier,
                        const PlatformColumn *column, Error *error) {
    const LoadedTask *entry = course_files_find(courier->loaded, column->task);
    GradedTask graded;
    if (!entry)
        return true;
    if (!graded_task_read(&graded, arena, courier->store, entry->task, error))
        return false;
    graded.files_are_followed = !course_files_have_changed(courier->loaded, entry);
    return outbox_send(round, arena, &courier->services, &graded, column, error);
}

static void plan_next_round(Courier *courier, const SendingRound *round, double began) {
    const Services *services = &courier->services;
    double now = clock_seconds(), pause = REST * (now - began - round->waited);
    courier->failures = !services->is_unwell ? 0 : round->arrived ? 1 : courier->failures + 1;
    if (services->is_unwell)
        pause = fmax(fmin(LONGEST_PAUSE, pow(2, courier->failures - 1)),
                     fmin(LONGEST_ASKED_PAUSE, (double)services->retry_after));
    courier->not_before = now + pause;
    courier->next_round = services->is_unwell ? now
                          : round->next_try   ? now + (double)(round->next_try - clock_unix_time())
                                              : now + BETWEEN_ROUNDS;
}

static bool keep_scores(Courier *courier, Arena *arena, Error *error) {
    double began = clock_seconds();
    SendingRound round = {0};
    PlatformColumns columns;
    int64_t version;
    if (!platform_store_version(&version, courier->store, error))
        return false;
    if (began < courier->not_before || (version == courier->version && began < courier->next_round))
        return true;
    courier->version = version;
    courier->services.is_unwell = false;
    if (!platform_columns(&columns, arena, courier->store, error))
        return false;
    VEC_EACH (column, &columns)
        if (!send_column(&round, arena, courier, column, error))
            return false;
    if (round.arrived)
        notify(courier->notices, "the platform has taken %zu score%s", round.arrived,
               text_plural(round.arrived));
    if (round.failed)
        notify(courier->notices,
               "%zu score%s did not reach the platform, and will be sent again: %s", round.failed,
               text_plural(round.failed), round.trouble);
    plan_next_round(courier, &round, began);
    return true;
}

static bool take_turn(Courier *courier, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const LtiSettings *settings = courier->services.settings;
    bool is_linked;
    return platform_is_linked(&is_linked, courier->store, settings, error) &&
           (!is_linked ||
            (keep_lists(courier, &arena, error) &&
             (settings->scores == SEND_NEVER || keep_scores(courier, &arena, error))));
}

bool platform_process_run(Caller *caller, const CourseFiles *loaded, Error *error) {
    ACTION(action, caller);
    action.course = loaded->course;
    if (!action_open_store(&action, error))
        return false;
    SCOPED(courier_dispose)
    Courier courier = {action.notices, loaded, &action.store,
                       .services = {.settings = loaded->course->lti,
                                    .key_path = platform_key_path(action.arena, &action.store)}};
    while (take_turn(&courier, error))
        clock_sleep(TICK);
    return false;
}

// A line for each, with their role before their id.
static const char *list_providers_staff(Arena *arena, const OidcSettings *settings) {
    Buf list = {0};
    VEC_EACH (id, settings ? &settings->instructors : &(Strings){0})
        buf_format(&list, "i%s\n", *id);
    VEC_EACH (id, settings ? &settings->assistants : &(Strings){0})
        buf_format(&list, "a%s\n", *id);
    return buf_finish(&list, arena);
}

// Staff's sessions carry their role, so they end when course.yaml no longer gives it.
static bool sign_former_staff_out(Action *action, Error *error) {
    const char *now = list_providers_staff(action->arena, action->course->oidc), *former;
    Strings staying = {0}, before = {0};
    if (!serving_get(&former, action->arena, &action->store, SERVING_PROVIDERS_STAFF, error))
        return false;
    strings_split(action->arena, &staying, now, "\n");
    strings_split(action->arena, &before, former ? former : "", "\n");
    VEC_EACH (line, &before)
        if (!strings_contain(&staying, *line) &&
            !tokens_revoke(&(int64_t){0}, &action->store, &(Person){AS_ASSISTANT, *line + 1, ""},
                           error))
            return false;
    return string_equal(now, former ? former : "") ||
           serving_set(&action->store, SERVING_PROVIDERS_STAFF, now, error);
}

bool platform_prepare(const char **roster, Action *action, Error *error) {
    const Course *course = action->course;
    const char *secret, *file = course->oidc ? course->oidc->secret_file : NULL;
    if (file && !oidc_read_secret(&secret, action->arena, course->oidc, error))
        return false;
    if (file && is_open_to_others(file))
        return fail_input(error, "other users can read the client's secret; run `chmod 600 %s`",
                          file);
    if (!sign_former_staff_out(action, error))
        return false;
    *roster = course->lti ? people_roster_path(action->arena, &action->store) : NULL;
    return !course->lti || (jwt_make_key(platform_key_path(action->arena, &action->store), error) &&
                            people_write_roster(&action->store, course, error));
}
