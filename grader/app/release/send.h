// Bundles into a zip, or onto branches. An address without a place is passed over.
#ifndef RELEASE_SEND_H
#define RELEASE_SEND_H

#include "assess/queue.h"
#include "release/bundle.h"
#include "source/push.h"

#define PAGE_NAME "feedback.html"

// Fails if a zip at `path` would replace anything but earlier feedback.
bool send_check_zip(const char *path, Error *error);
bool send_to_zip(const TaskReport *task_report, const Addresses *addresses, const char *path,
                 Error *error);

typedef struct {
    const TaskReport *task_report;
    const char *scratch;
    bool on_top;
    ProgressSink sink;
    int interruption; // the signal that ended it early
} Dispatch;

const char *feedback_branch(Arena *arena, const Task *task);
// `out` has room for each address. A push that fails is no error, and stops no other.
bool send_to_branches(Push *out, Arena *arena, Dispatch *dispatch, const Addresses *addresses,
                      Error *error);

#endif
