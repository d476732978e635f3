// The grading process: works the inbox off, and keeps every student's result up to date.
#ifndef APP_SERVE_GRADER_H
#define APP_SERVE_GRADER_H

#include "app/caller.h"

// Goes on until it is interrupted. It also ends, with true, when it is idle and a fresh start would
// do good: to try our own faults again, or to give memory back.
bool grader_run(Caller *caller, const RunOptions *options, ExecutorChoice executor, Error *error);

#endif
