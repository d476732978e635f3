// Gives students their feedback, and reveals the hidden tests to them.
#ifndef APP_RELEASE_H
#define APP_RELEASE_H

#include "app/caller.h"
#include "model/hold.h"
#include "model/release.h"

typedef enum { PLATFORM_OF_DOWNLOAD, PLATFORM_PLAIN, PLATFORM_CANVAS, PLATFORM_MOODLE } ZipPlatform;

typedef enum { HIDDEN_REVEAL, HIDDEN_KEEP, HIDDEN_AGAIN } HiddenTests;

typedef struct {
    const char *task;
    Strings students, except; // no students: the whole class
    HiddenTests hidden;
    const char *zip; // its path, or NULL
    ZipPlatform platform;
    const char *worksheet; // Moodle's, for the participants' numbers; or NULL
    const char *reason;    // or NULL
    bool push, on_top, in_public;
    bool force;     // despite what should stop it
    bool confirmed; // else it is only a preview
} ReleaseOptions;

// What a release would reveal, and what speaks against it.
typedef struct {
    Strings hidden, result_only;   // the tests' names
    Strings held[HOLD_KIND_COUNT]; // the recipients with each kind of hold, safe to show
    Strings can_hand_in;           // recipients to whom the hidden tests would be new
    Strings others_can_hand_in;    // who are no recipients, but may have friends who are
    Strings not_ready;             // the ids of the recipients in either list
    size_t recipients, released;   // and how many of them have the hidden tests already
    const char **standings;        // by member: "5/10 wrong answer"
    bool policy_changed;
} Readiness;

// Where one bundle of feedback goes. All texts are safe to show.
typedef struct {
    const char *owner;    // "00123" or "team Red"
    const char *standing; // NULL for a team's
    const char *place;
    const char *obstacle;   // why it gets nothing, or NULL
    bool needs_mending;     // the obstacle is more than that nothing was handed in there
    bool unchanged, on_top; // of a push
} Destination;

typedef VEC(Destination) Destinations;

// How far a release came.
typedef enum {
    RELEASE_NOTHING,
    RELEASE_PREVIEWED,
    RELEASE_BEGUN,
    RELEASE_RECORDED,
    RELEASE_PUSHED
} ReleaseStage;

typedef struct {
    ReleaseStage stage;
    const char *task, *branch;
    Readiness readiness;
    bool stopped; // by its doubts
    ZipPlatform platform;
    Destinations in_zip, repositories;
    Ending ending;
} Released;

// The outcome holds up to its stage, even if this fails.
bool app_release(Released *out, Caller *caller, const ReleaseOptions *options, Error *error);

#endif
