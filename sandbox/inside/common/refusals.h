// Some limits refuse a request and leave nothing that the grader could see from outside. These
// report them as "refused" events. Safe in a signal handler.
#ifndef INSIDE_REFUSALS_H
#define INSIDE_REFUSALS_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

// `what` is "shared_memory" or "disk", with the bytes asked for, or "open_files", with the limit.
void refusal_report(const char *what, uint64_t amount);
// For a program that is failing, with its errno. It may close a descriptor, to be able to report.
void refusals_look_back(int cause);

#pragma GCC visibility pop

#endif
