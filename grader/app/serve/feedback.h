// The chore that sends a task's feedback to those to whom it is released.
#ifndef APP_SERVE_FEEDBACK_H
#define APP_SERVE_FEEDBACK_H

#include "app/site_chores.h"

// Into the zip at that path, or else to the repositories. The chore gets the outcome.
bool feedback_send(Chore *chore, Caller *caller, const char *task, const char *zip, Error *error);

#endif
