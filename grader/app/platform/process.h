// The process of `serve` that reads the platform's lists and sends it the scores.
#ifndef APP_PLATFORM_PROCESS_H
#define APP_PLATFORM_PROCESS_H

#include "app/action.h"
#include "app/serve/course_files.h"

// Runs until it is ended.
bool platform_process_run(Caller *caller, const CourseFiles *loaded, Error *error);

// Before the action's course is served: checks the provider's secret, and makes the tool's key and
// the platform's roster. `*roster` is NULL if there is no platform.
bool platform_prepare(const char **roster, Action *action, Error *error);

const char *platform_key_path(Arena *arena, const Store *store);
// Has the process read the lists, and try again what has failed.
bool platform_ask_for_lists(Store *store, Error *error);

#endif
