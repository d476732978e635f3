// The kits that the site hands out. A process of their own makes them, as that runs the reference.
#ifndef APP_SERVE_KITS_H
#define APP_SERVE_KITS_H

#include "app/caller.h"
#include "app/serve/course_files.h"

// One of the two is there, once the kit has been tried.
typedef struct {
    const char *zip;
    const char *refusal; // says why there is no kit; for staff
} KitPlace;

// It changes with all that a kit is made from, so an outdated one is never found.
KitPlace kit_place_of(Arena *arena, const CourseFiles *loaded, const LoadedTask *task,
                      const char *url);

// Removes outdated kits, makes those that are missing, and goes on until it is stopped.
bool kits_keep(Caller *caller, const CourseFiles *loaded, const char *url, const RunOptions *run);

#endif
