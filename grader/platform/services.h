// LTI's services: Names and Roles, and Assignment and Grade Services. A column of the gradebook is
// what they call a line item.
#ifndef PLATFORM_SERVICES_H
#define PLATFORM_SERVICES_H

#include "platform/launch.h"

// Ends with NULL.
extern const char *const LTI_SCOPES[];

// Starts with its first two fields.
typedef struct {
    const LtiSettings *settings;
    const char *key_path;
    Buf authorization;
    double expires;
    // Of the last call.
    bool is_unwell;   // the platform failed, or asks for patience, whatever was sent
    long retry_after; // in seconds, or 0
} Services;

void services_dispose(Services *services);

typedef VEC(PlatformUser) PlatformUsers;

// All pages, or an error.
bool services_members(PlatformUsers *out, Arena *arena, Services *services, const char *url,
                      Error *error);

typedef struct {
    const char *url;
    const char *task; // as our link named it, or NULL
} ListedColumn;

typedef VEC(ListedColumn) ListedColumns;

bool services_columns(ListedColumns *out, Arena *arena, Services *services, const char *url,
                      Error *error);

typedef struct {
    const char *column_url, *user;
    double score, maximum;
    int64_t time; // the platform refuses one that is older than its own
} SentScore;

// Whether the gradebook has a grade for that user which is not this score.
bool services_has_other_grade(bool *out, Services *services, const SentScore *score, Error *error);
bool services_send(Services *services, const SentScore *score, Error *error);

#endif
