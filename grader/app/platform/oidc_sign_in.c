#include "app/site_platform.h"

#include "app/site/access.h"
#include "app/site/state.h"
#include "base/text.h"
#include "platform/oidc.h"

#include <string.h>

const char *visit_provider_name(const Visit *visit) {
    const OidcSettings *settings = visit->site ? visit->shared->loaded.course->oidc : NULL;
    return settings ? arena_strdup(visit->arena, settings->name) : NULL;
}

static bool open_client(OidcClient *out, Visit *visit, const char *site_url, Error *error) {
    *out = (OidcClient){visit->arena, visit->site->handshakes, visit->shared->loaded.course->oidc,
                        arena_format(visit->arena, "%s" OIDC_RETURN_PATH, site_url)};
    return out->settings || fail_not_found(error, "this course has no provider to sign in with");
}

bool app_begin_oidc(const char **url, const char **state, Visit *visit, const char *site_url,
                    Error *error) {
    OidcClient client;
    return open_client(&client, visit, site_url, error) && oidc_begin(url, state, &client, error);
}

// NULL if it is of another domain.
static const char *without_domain(Arena *arena, const char *value, const char *domain) {
    const char *at = strrchr(value, '@');
    if (!domain)
        return value;
    return at && g_ascii_strcasecmp(at + 1, domain) == 0
               ? arena_copy(arena, value, (size_t)(at - value))
               : NULL;
}

// Case counts, except in an e-mail address.
static bool is_id(const OidcSettings *settings, const char *id, const char *claimed) {
    return (string_equal(settings->claim, "email") ? g_ascii_strcasecmp : g_strcmp0)(id, claimed) ==
           0;
}

static Person find_staff(const OidcSettings *settings, const char *claimed) {
    VEC_EACH (id, &settings->instructors)
        if (is_id(settings, *id, claimed))
            return (Person){AS_INSTRUCTOR, *id, *id};
    VEC_EACH (id, &settings->assistants)
        if (is_id(settings, *id, claimed))
            return (Person){AS_ASSISTANT, *id, *id};
    return (Person){0};
}

static bool find_student(Person *out, Visit *visit, const char *claimed, Error *error) {
    const Course *course = visit->shared->loaded.course;
    VEC_EACH (task, &course->task_names) {
        Class class;
        if (!records_class(&class, visit->arena, visit->store, *task, error))
            return false;
        VEC_EACH (member, &class.members) {
            if (!is_id(course->oidc, member->id, claimed))
                continue;
            if (out->id && !string_equal(out->id, member->id))
                return fail_forbidden(error, "the roster has your address twice; tell the staff");
            *out = (Person){AS_STUDENT, member->id, member->name};
        }
    }
    return true;
}

bool app_finish_oidc(const char **session, Visit *visit, const char *site_url, const char *state,
                     const char *code, Error *error) {
    OidcClient client;
    const char *value;
    if (!open_client(&client, visit, site_url, error) ||
        !oidc_finish(&value, &client, state, code, error))
        return false;
    const char *claimed = without_domain(visit->arena, value, client.settings->domain);
    Person person = claimed ? find_staff(client.settings, claimed) : (Person){0};
    if (claimed && !person.id && !find_student(&person, visit, claimed, error))
        return false;
    if (!person.id)
        return fail_forbidden(error,
                              "you signed in as \"%s\", who is not in this course; use "
                              "another account, or tell the staff",
                              text_shown(visit->arena, value));
    visit->person = (Person){person.role, arena_strdup(visit->arena, person.id),
                             arena_strdup(visit->arena, person.name)};
    return access_make_token(session, visit->arena, visit->store, TOKEN_FOR_SESSION, &person,
                             error);
}
