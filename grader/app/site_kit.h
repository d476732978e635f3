// A task's kit, for whoever may see the task.
#ifndef APP_SITE_KIT_H
#define APP_SITE_KIT_H

#include "app/site.h"

typedef struct {
    int fd; // of a zip file, for the caller to close; negative while the kit is being made
    size_t size;
} OpenKit;

// A kit that was refused is not found.
bool app_open_kit(OpenKit *out, Visit *visit, const char *task, Error *error);

#endif
