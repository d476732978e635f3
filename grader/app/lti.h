// The learning platform, for staff. docs/platforms.md states the rules.
#ifndef APP_LTI_H
#define APP_LTI_H

#include "app/caller.h"
#include "base/error.h"
#include "base/json.h"

#define LTI_LOGIN_PATH "/lti/login"
#define LTI_LAUNCH_PATH "/lti/launch"
#define LTI_KEYS_PATH "/lti/keys"

// What a platform must be told.
typedef struct {
    const char *title, *host;
    const char *login_url, *launch_url, *keys_url;
    const char *const *scopes; // NULL-ended
} ToolRegistration;

// `url` is the site's; NULL for the one that `serve` last had.
bool app_tool_registration(ToolRegistration *out, Caller *caller, const char *url, Error *error);

// Where one student's score for one column stands.
typedef enum {
    SCORE_ARRIVED,
    SCORE_UNRELEASED,
    SCORE_NOT_DUE,
    SCORE_WAITING,
    SCORE_FAILED,
    SCORE_HELD,
    SCORE_EXCUSED,
    SCORE_MISSING,
    SCORE_KEPT_BACK,
    SCORE_OF_STRANGER,
} ScoreStanding;

// "arrived", and a sentence on why it has not.
const char *score_standing_name(ScoreStanding standing);
const char *score_standing_text(ScoreStanding standing);

typedef struct {
    const char *id, *name;
    ScoreStanding standing;
    bool has_score, has_earlier;
    double score, earlier; // that which arrived last
    const char *trouble;   // the platform's answer, if it has failed
} OutstandingScore;

typedef struct {
    const char *task;
    bool has_column;
    size_t students, arrived, unreleased;
    VEC(OutstandingScore) outstanding; // all the others
} ColumnStatus;

typedef struct {
    const char *name, *course; // the platform's, and the course's address there
    bool has_launched, sends_scores;
    const char *trouble; // in reading its lists, or NULL
    size_t students, staff;
    Strings unmatched;         // its students who are in no roster
    VEC(ColumnStatus) columns; // at least one for each task
} PlatformStatus;

// With `retries`, `serve` first is told to read the lists and send what has failed.
bool app_platform_status(PlatformStatus *out, Caller *caller, bool retries, Error *error);

#endif
