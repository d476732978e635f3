// The parts of `release`. Private to this folder.
#ifndef CLI_RELEASE_PARTS_H
#define CLI_RELEASE_PARTS_H

#include "cli/graded.h"
#include "release/readiness.h"
#include "release/send.h"
#include "store/scratch.h"

extern const Option option_platform, option_participants;
extern const Choices platform_choices;

// Must not move.
typedef struct {
    Call *call;
    const Task *task;
    Store store;
    ScratchFolder scratch; // opened when it is first needed
    Class class;
    Recipients recipients;
    bool whole_class, opening, undoing, pushing;
    const char *zip; // its path, or NULL
    Layout layout;
    Addresses in_zip, repositories;
    Readiness readiness;
} Release;

bool release_open_scratch(Release *release, Error *error);
// Sets the layout and the addresses.
bool release_address(Release *release, Error *error);

// Who gets what.
void release_write_plan(const Release *release);
// Which tests are opened, or closed again.
void release_write_tests(const Release *release, bool done);
void release_write_doubts(const Release *release, bool stopping);
// These say what was sent, and return false if something that is left needs mending.
bool release_write_zip(const Release *release);
bool release_write_pushes(const Release *release, const Push *pushes);

#endif
