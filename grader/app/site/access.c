#include "app/site/access.h"

#include "app/site/state.h"
#include "base/clock.h"
#include "store/serving.h"

enum { DAY = 24 * 60 * 60 };

bool access_make_token(const char **out, Arena *arena, Store *store, TokenUse use,
                       const Person *person, Error *error) {
    static const int64_t days[] = {[TOKEN_FOR_LINK] = LINK_DAYS,
                                   [TOKEN_FOR_SESSION] = SESSION_DAYS,
                                   [TOKEN_FOR_API] = API_TOKEN_DAYS};
    return tokens_make(out, arena, store, use, person, clock_unix_time() + days[use] * DAY, error);
}

bool access_make_link(const char **out, Arena *arena, Store *store, const char *url,
                      const Person *person, Error *error) {
    const char *token;
    if (!access_make_token(&token, arena, store, TOKEN_FOR_LINK, person, error))
        return false;
    *out = arena_format(arena, "%s" SIGN_IN_PATH "%s", url, token);
    return true;
}

bool app_identify(Visit *visit, Credential credential, const char *secret, Error *error) {
    static const TokenUse uses[] = {[BY_LINK] = TOKEN_FOR_LINK,
                                    [BY_SESSION] = TOKEN_FOR_SESSION,
                                    [BY_API_TOKEN] = TOKEN_FOR_API};
    return tokens_find(&visit->person, visit->arena, visit->store, uses[credential], secret, error);
}

static bool follow_link(Visit *visit, const char *link, Error *error) {
    return app_identify(visit, BY_LINK, link, error) &&
           (visit->person.role != AS_NOBODY || fail_not_found(error, LINK_IS_SPENT));
}

// The first look keeps strangers from taking the database's lock.
bool app_sign_in(const char **session, Visit *visit, const char *link, Error *error) {
    return follow_link(visit, link, error) && store_begin(visit->store, error) &&
           follow_link(visit, link, error) && tokens_end(visit->store, link, error) &&
           access_make_token(session, visit->arena, visit->store, TOKEN_FOR_SESSION, &visit->person,
                             error) &&
           store_commit(visit->store, error);
}

bool app_sign_out(Visit *visit, const char *session, Error *error) {
    return tokens_end(visit->store, session, error);
}

bool app_make_own_link(const char **out, Visit *visit, Error *error) {
    const char *url;
    return visit_require(visit, AS_STUDENT, error) &&
           serving_get(&url, visit->arena, visit->store, SERVING_URL, error) &&
           access_make_link(out, visit->arena, visit->store, url ? url : USUAL_URL, &visit->person,
                            error);
}

bool app_make_own_token(const char **out, Visit *visit, Error *error) {
    return visit_require(visit, AS_STUDENT, error) &&
           access_make_token(out, visit->arena, visit->store, TOKEN_FOR_API, &visit->person, error);
}
