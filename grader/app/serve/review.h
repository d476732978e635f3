// An edit of a task whose grades are as good as final waits until staff have seen whom it moves.
// Meanwhile the server begins no pass of the task, and grades nothing of it. Any `grade` ends that.
#ifndef APP_SERVE_REVIEW_H
#define APP_SERVE_REVIEW_H

#include "app/action.h"

// For the supervisor. `edit` says what differs from the task's last pass, or is NULL.
bool review_decide(bool *waits, Action *action, int64_t pass, const char *edit, Error *error);
// What waits, or NULL.
const char *review_waiting_edit(Arena *arena, const Store *store, const char *task, int64_t pass);

#endif
