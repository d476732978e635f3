#include "app/lti.h"

#include "app/action.h"
#include "app/serve.h"
#include "base/url.h"
#include "platform/services.h"

#include <string.h>

bool app_tool_registration(ToolRegistration *out, Caller *caller, const char *url, Error *error) {
    ACTION(action, caller);
    Arena *arena = action.arena;
    if (!action_open_course(&action, OWN_COURSE, error) ||
        (!url && !app_served_url(&url, caller, error)))
        return false;
    const char *origin = url_safe_origin(arena, url);
    if (!origin || strpbrk(url, "?#"))
        return fail_input(error, "give the address that students open, as in --url "
                                 "https://grader.example.edu/hpc");
    if (!string_starts_with(origin, "https:"))
        notify(action.notices,
               "a platform cannot reach %s; give the site's https address with --url", origin);
    url = arena_copy(arena, url, strlen(url) - string_ends_with(url, "/"));
    *out = (ToolRegistration){arena_format(arena, "pargrade: %s", path_name(action.course->root)),
                              strstr(origin, "//") + 2,
                              arena_format(arena, "%s" LTI_LOGIN_PATH, url),
                              arena_format(arena, "%s" LTI_LAUNCH_PATH, url),
                              arena_format(arena, "%s" LTI_KEYS_PATH, url),
                              LTI_SCOPES};
    return true;
}
