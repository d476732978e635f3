// The choice of where a class is graded. Private to this folder.
#ifndef CLI_EXECUTORS_H
#define CLI_EXECUTORS_H

#include "assess/executor.h"
#include "cli/command.h"

extern const Option option_executor;
extern const Choices executor_choices;

// By --executor, or else by course.yaml.
bool choose_executor(Executor **out, Call *call, const Course *course, Error *error);

#endif
