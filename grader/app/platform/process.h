// The process of `serve` that reads the platform's lists and sends it the scores.
#ifndef APP_PLATFORM_PROCESS_H
#define APP_PLATFORM_PROCESS_H

#include "app/action.h"
#include "app/serve/course_files.h"
#include "course/platforms.h"

#define NO_PLATFORM "course.yaml names no learning platform under \"lti\""

// Runs until it is ended.
bool platform_process_run(Caller *caller, const CourseFiles *loaded, Error *error);

// Before the action's course is served: checks the provider's secret, signs its former staff out,
// and makes the tool's key and the platform's roster. `*roster` is NULL if there is no platform.
bool platform_prepare(const char **roster, Action *action, Error *error);

// Whether what is stored is about the course that the settings name. It is from its first launch.
bool platform_is_linked(bool *out, Store *store, const LtiSettings *settings, Error *error);
// Forgets any other, so that no score goes to an earlier semester's gradebook.
bool platform_link(Store *store, const LtiSettings *settings, Error *error);

const char *platform_key_path(Arena *arena, const Store *store);
// Has the process read the lists, and try again what has failed.
bool platform_ask_for_lists(Store *store, Error *error);

#endif
