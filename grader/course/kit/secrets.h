// Refuses a task that would give its secrets to students. Each failure is an input error.
#ifndef KIT_SECRETS_H
#define KIT_SECRETS_H

#include "author/draft.h"

// Fails if a test is given what it must not see: a hidden test's files, a generator, tests.yaml.
bool secrets_check_tests(const Task *task, Error *error);
// Fails if the files hold a part of the solution that the starter lacks, however it is laid out,
// commented or packed. `where` is for the message.
bool secrets_check_files(const Task *task, const Draft *files, const char *where, Error *error);
// Both, for all that enters a student's sandbox.
bool secrets_check_sandbox(const Task *task, Error *error);

#endif
