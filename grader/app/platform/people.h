// The platform's users as people of the course, and the roster that is made of them.
#ifndef APP_PLATFORM_PEOPLE_H
#define APP_PLATFORM_PEOPLE_H

#include "course/course.h"
#include "platform/services.h"
#include "store/platform.h"

// Gives them an id, and stores them.
bool people_place(PlatformAccount *out, Arena *arena, Store *store, const LtiSettings *settings,
                  const PlatformUser *user, bool is_listed, Error *error);
// Reads the platform's whole list, and takes it in place of the last one.
bool people_read_list(Store *store, Services *services, const char *url, Error *error);

const char *people_roster_path(Arena *arena, const Store *store);
// It leaves the file alone if nothing has changed.
bool people_write_roster(Store *store, const Course *course, Error *error);

#endif
