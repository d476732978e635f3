// What `test` is about. Private to this module.
#ifndef APP_TEST_SUBJECT_H
#define APP_TEST_SUBJECT_H

#include "app/action.h"
#include "app/test.h"

typedef struct {
    const char *location;
    const char *kit; // the folder of the kit that the task is from, or NULL
    json_t *record;  // that kit's
    const bool *selected;
} Subject;

// Opens the action's course and task.
bool subject_find(Subject *out, Action *action, const TestOptions *options, Error *error);
void subject_dispose(Subject *subject);
// Fails unless the task has a test of each of these names. `listing` leads up to those that it has.
bool check_test_names(const Action *action, const Strings *names, const char *listing,
                      Error *error);

#endif
