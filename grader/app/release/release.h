// The parts of a release.
#ifndef APP_RELEASE_RELEASE_H
#define APP_RELEASE_RELEASE_H

#include "app/class/graded.h"
#include "app/release.h"
#include "app/release/address.h"

// Must not move.
typedef struct {
    Action *action;
    const ReleaseOptions *options;
    GradedTask graded;
    Recipients recipients;
    Layout layout;
    Addresses in_zip, repositories;
} Release;

// Sets the layout and the addresses.
bool release_address(Release *release, Error *error);
bool readiness_check(Readiness *out, const Release *release, Error *error);
bool readiness_is_clear(const Readiness *readiness);

#endif
