// What must stand before the action's task is graded for a class.
#ifndef APP_CLASS_SETUP_H
#define APP_CLASS_SETUP_H

#include "app/action.h"
#include "model/class.h"

// Opens the runner and takes the task's lock, waiting while another process grades the task.
bool setup_take_turn(Action *action, const RunOptions *options, Error *error);
// Plans the task, and hides the class's work from the sandboxes. `download` may be NULL.
bool setup_plan(Plan **out, Action *action, const Class *class, const char *download, Error *error);

// In seconds. Machines that share a course differ by a little, and a clock that is being set steps
// back a little.
enum { CLOCK_TOLERANCE = 60 };

// Refuses to collect while the clock is behind the history.
bool setup_check_clock(Store *store, const Course *course, Error *error);

// It is held while `serve` runs.
const char *setup_server_lock_path(Arena *arena, const Store *store);
// It is held while the task is graded.
const char *setup_lock_path(Arena *arena, const Store *store, const Task *task);

#endif
