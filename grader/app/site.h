// What people do at the server. A CourseSite is shared by all threads of the web process; each
// request is one Visit. Every function checks for itself what the visitor may see and do.
#ifndef APP_SITE_H
#define APP_SITE_H

#include "app/caller.h"
#include "base/error.h"
#include "model/person.h"

#include <stdint.h>

#define USUAL_ADDRESS "127.0.0.1:8080"
#define USUAL_URL "http://" USUAL_ADDRESS
#define SIGN_IN_PATH "/sign-in/"
#define LINK_IS_SPENT "this link has been used, or has expired; ask the staff for a new one"

typedef struct CourseSite CourseSite;

// To be called about once a second, by one thread: notes that the server is up, and follows edits.
void site_tend(CourseSite *site);
// Whether hand-ins can be stored.
bool site_is_healthy(CourseSite *site);
// One could not be, so an outage begins.
void site_note_failure(CourseSite *site);

typedef struct {
    Arena *arena; // owns every outcome
    CourseSite *site;
    Person person;              // nobody, until it is identified
    PersonRole viewer;          // of the member of staff who looks on as `person`; else nobody
    struct SharedFiles *shared; // the course's files, as they were read when the visit began
    struct Store *store;
} Visit;

bool visit_begin(Visit *out, CourseSite *site, Arena *arena, Error *error);
void visit_end(Visit *visit);
// The name of the course's folder.
const char *visit_course_name(const Visit *visit);
// Whether the task is marked under aliases, and the visitor is an assistant. They then get nothing
// that puts a name to its work or its scores.
bool visit_hides_names(const Visit *visit, const char *task);
// In the course's zone.
const char *visit_format_time(const Visit *visit, int64_t time);

typedef enum { BY_LINK, BY_SESSION, BY_API_TOKEN } Credential;

// Sets the visit's person, who is nobody if the secret is not valid. It uses no link up.
bool app_identify(Visit *visit, Credential credential, const char *secret, Error *error);
// Trades a link for a session.
bool app_sign_in(const char **session, Visit *visit, const char *link, Error *error);
bool app_sign_out(Visit *visit, const char *session, Error *error);
// For the visitor's other devices: a whole URL, or an API token.
bool app_make_own_link(const char **out, Visit *visit, Error *error);
bool app_make_own_token(const char **out, Visit *visit, Error *error);

enum { LINK_DAYS = 30, SESSION_DAYS = 180, API_TOKEN_DAYS = 180 };

#endif
