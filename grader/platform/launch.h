// LTI 1.3's messages, which pass through the browser.
#ifndef PLATFORM_LAUNCH_H
#define PLATFORM_LAUNCH_H

#include "course/platforms.h"
#include "model/person.h"
#include "platform/handshakes.h"

// Somebody, as the platform describes them. What it does not say is "".
typedef struct {
    const char *user; // its own id for them
    const char *name, *email, *sis;
    PersonRole role;
    const char *sections; // each ended by a line feed
} PlatformUser;

// A text or a number of the platform's, on one line; "" if it is neither.
const char *platform_text(Arena *arena, const json_t *object, const char *key);
// From an ID token's claims, or from a member in the list of Names and Roles.
PlatformUser platform_user_read(Arena *arena, const LtiSettings *settings, const json_t *json);

typedef struct {
    PlatformUser user;
    const char *deployment;
    // Each of these may be NULL.
    const char *task; // as the link names it
    const char *members_url, *columns_url, *column_url;
    const char *return_url; // for the choice of a task, if the platform asks for one
    const json_t *return_data;
} Launch;

typedef struct {
    Arena *arena;
    Handshakes *handshakes;
    const LtiSettings *settings;
    const char *launch_url;
} LtiTool;

// What the platform begins with. Each may be NULL.
typedef struct {
    const char *issuer, *client_id, *login_hint, *message_hint;
} LoginRequest;

bool launch_begin(const char **url, const LtiTool *tool, const LoginRequest *request, Error *error);
// It refuses a launch from any other course.
bool launch_finish(Launch *out, const LtiTool *tool, const char *state, const char *token,
                   Error *error);

typedef struct {
    const char *task, *title;
    double max_score;
} TaskLink;

// The claims of the answer that chooses this task.
json_t *launch_choice(const LtiTool *tool, const Launch *launch, const TaskLink *link);

#endif
