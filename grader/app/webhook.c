#include "app/webhook.h"

#include "app/class/enrolment.h"
#include "app/class/graded.h"
#include "app/class/naming.h"
#include "app/site/state.h"
#include "base/clock.h"
#include "base/fs.h"
#include "base/random.h"
#include "base/text.h"
#include "base/url.h"
#include "collect/hints.h"
#include "source/location.h"
#include "store/serving.h"

// In a minute.
enum { MOST_OF_A_STUDENT = 60, MOST_OF_THE_COURSE = 3000 };

// Signatures cannot be checked against a hash. It is no part of the database, which archives hold.
static const char *secret_path(Arena *arena, const Store *store) {
    return path_join(arena, store->folder, "webhook-secret");
}

const char *webhook_sign(Arena *arena, const char *secret, Bytes text) {
    char *digits = g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)secret,
                                           strlen(secret), (const guchar *)text.data, text.size);
    const char *signature = arena_strdup(arena, digits);
    g_free(digits);
    return signature;
}

// Each is made from one that is never given out, so none tells anything of another.
static bool read_secret(const char **out, Arena *arena, const Store *store, const char *student,
                        Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    const char *path = secret_path(arena, store);
    Digest root;
    *out = NULL;
    if (!fs_exists(path))
        return true;
    if (!fs_read(&text, path, sizeof root, error) || !digest_parse(&root, buf_text(&text)))
        return fail(error, "%s cannot be read, or is damaged; run `pargrade webhook --renew`",
                    path);
    *out = webhook_sign(arena, root.hex, bytes_of(student ? student : ""));
    return true;
}

static bool make_secret(const Action *action, bool renews, Error *error) {
    const char *path = secret_path(action->arena, &action->store);
    Digest root;
    return (fs_exists(path) && !renews) ||
           (random_digest(&root, error) && fs_write(path, bytes_of(root.hex), 0600, error));
}

static bool list_webhooks(Webhooks *out, Action *action, const WebhookOptions *options,
                          const char *url, Error *error) {
    Arena *arena = action->arena;
    Strings owners = {0}, named;
    if (!enrolment_list_ids(&owners, action, true, error) ||
        !naming_find_ids(&named, action, &options->students, error))
        return false;
    if (!options->all && !options->students.count)
        VEC_ADD(arena, out)->url = arena_format(arena, "%s" WEBHOOK_PATH, url);
    VEC_EACH (id, options->all ? &owners : &named) {
        if (!strings_contain(&owners, *id))
            return fail_not_found(error, "no roster has a student \"%s\" with a repository",
                                  text_shown(arena, *id));
        *VEC_ADD(arena, out) = (Webhook){
            *id, .url = arena_format(arena, "%s" WEBHOOK_PATH "/%s", url, url_escaped(arena, *id))};
    }
    return true;
}

bool app_webhooks(Webhooks *out, Caller *caller, const WebhookOptions *options, Error *error) {
    ACTION(action, caller);
    const char *url = NULL;
    *out = (Webhooks){0};
    if (options->all && options->students.count)
        return fail_input(error, "name students, or give --all, but not both");
    if (!action_open_course(&action, OWN_COURSE, error) ||
        (action_has_state(&action) &&
         (!action_open_store(&action, error) ||
          !serving_get(&url, action.arena, &action.store, SERVING_URL, error))))
        return false;
    if (!url)
        return fail_input(error, "the course has no address yet; start `pargrade serve` first");
    if (!list_webhooks(out, &action, options, url, error) ||
        !make_secret(&action, options->renews, error))
        return false;
    VEC_EACH (webhook, out)
        if (!read_secret(&webhook->secret, action.arena, &action.store, webhook->student, error))
            return false;
    return true;
}

bool site_webhook_secret(const char **out, Visit *visit, const char *student, Error *error) {
    return read_secret(out, visit->arena, visit->store, student, error);
}

static bool check_rate(CourseSite *site, const char *student, Error *error) {
    const char *key = student ? student : "";
    int most = student ? MOST_OF_A_STUDENT : MOST_OF_THE_COURSE;
    g_mutex_lock(&site->mutex);
    if (clock_seconds() > site->webhooks_since + 60) {
        map_dispose(&site->webhooks);
        site->webhooks_since = clock_seconds();
    }
    size_t count = map_get(&site->webhooks, key) + 1;
    map_put(&site->webhooks, key, count);
    g_mutex_unlock(&site->mutex);
    return count <= (size_t)most ||
           fail_busy(error, "this URL takes %d webhooks a minute; the next poll finds the push",
                     most);
}

static bool hint_task(bool *is_known, Visit *visit, const char *task, const char *student,
                      const Strings *names, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Class class;
    if (!records_class(&class, &arena, visit->store, task, error))
        return false;
    VEC_EACH (member, &class.members) {
        if (student && !string_equal(member->id, student))
            continue;
        const char *name = location_repository_name(&arena, member->location);
        if (!name || !strings_contain(names, name))
            continue;
        if (!hints_leave(visit->store, task, member->location, error))
            return false;
        *is_known = true;
    }
    return true;
}

bool site_note_push(bool *is_known, Visit *visit, const char *student, const Strings *urls,
                    Error *error) {
    Strings names = {0};
    *is_known = false;
    if (!check_rate(visit->site, student, error))
        return false;
    VEC_EACH (url, urls) {
        const char *name = location_repository_name(visit->arena, *url);
        if (name)
            *VEC_ADD(visit->arena, &names) = name;
    }
    VEC_EACH (entry, &visit->shared->loaded.tasks)
        if (names.count && !hint_task(is_known, visit, entry->task->name, student, &names, error))
            return false;
    return true;
}
