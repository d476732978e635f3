// What course.yaml says of a provider of sign-ins and of a learning platform. docs/platforms.md
// describes each key.
#ifndef COURSE_PLATFORMS_H
#define COURSE_PLATFORMS_H

#include "course/course.h"

typedef struct OidcSettings {
    const char *issuer, *client_id;
    const char *secret_file; // a path; NULL for a public client
    const char *claim, *scopes;
    const char *domain; // after "@" in the claim, and not in the id; or NULL
    const char *name;   // on the button
    Strings instructors, assistants;
} OidcSettings;

typedef enum { LTI_CANVAS, LTI_MOODLE } LtiKind;
typedef enum { SEND_RELEASED, SEND_AT_ONCE, SEND_NEVER } ScoreSending;
typedef enum { ID_FROM_SIS, ID_FROM_EMAIL, ID_FROM_USER, ID_FROM_ANY } IdSource;

typedef struct LtiSettings {
    LtiKind kind;
    const char *name;            // "Canvas"
    const char *course, *number; // its address on the platform, and the number in that
    Strings origins;             // its own, and others at which it is reached
    const char *issuer, *client_id;
    const char *authorize_url, *token_url, *keys_url;
    ScoreSending scores;
    IdSource id;
    Strings assistants; // the platform's ids of users
} LtiSettings;

// `root` is all of course.yaml.
bool platforms_read(Course *course, Arena *arena, const struct Node *root, Error *error);

#endif
