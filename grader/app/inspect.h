// What a course has, and what this machine can do with it.
#ifndef APP_INSPECT_H
#define APP_INSPECT_H

#include "app/caller.h"

typedef struct {
    const char *name;
    bool broken; // then only the obstacle is known
    const char *title, *topic;
    const char *needs; // "c++, mpi, 2 GPUs"
    size_t runs, possible_runs;
    bool emulated;
    const char *obstacle; // to the first run that this machine cannot do, or NULL
} ListedTask;

typedef VEC(ListedTask) ListedTasks;

// Builds and runs nothing. With `bundled` it lists those, even inside a course.
bool app_list_tasks(ListedTasks *out, Caller *caller, bool bundled, Error *error);

typedef enum { HEALTH_GOOD, HEALTH_NOTABLE, HEALTH_BROKEN } Health;

typedef struct {
    RunOptions run;
    void (*show)(Health health, const char *topic, const char *text, void *context);
    void *context;
} DoctorOptions;

// Tries the sandbox, and each task's tools with an empty program.
bool app_doctor(Ending *out, Caller *caller, const DoctorOptions *options, Error *error);

typedef enum {
    NAMES_OF_TASKS,
    NAMES_OF_BUNDLED_TASKS,
    NAMES_OF_TEMPLATES,
    NAMES_OF_STUDENTS
} NameKind;

// For completion, so whatever cannot be read has none. Students are those of `task`, or of any.
Strings app_list_names(Caller *caller, NameKind kind, const char *task);

#endif
