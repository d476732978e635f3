// Bundles into a zip, or onto branches. An address without a place is passed over.
#ifndef APP_RELEASE_SEND_H
#define APP_RELEASE_SEND_H

#include "app/release/bundle.h"
#include "base/progress.h"
#include "source/push.h"

#define PAGE_NAME "feedback.html"

// Fails if a zip at `path` would replace anything but earlier feedback.
bool send_check_zip(const char *path, Error *error);
bool send_to_zip(const BundleSource *source, const Addresses *addresses, const char *path,
                 Error *error);

typedef struct {
    const BundleSource *source;
    const char *scratch;
    bool on_top, in_public;
    ProgressSink sink;
    int interruption; // the signal that ended it early
} Dispatch;

const char *feedback_branch(Arena *arena, const Task *task);
// `out` has room for each address. A push that fails is no error, and stops no other.
bool send_to_branches(Push *out, Arena *arena, Dispatch *dispatch, const Addresses *addresses,
                      Error *error);

#endif
