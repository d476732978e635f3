// Where each bundle of feedback goes.
#ifndef APP_RELEASE_ADDRESS_H
#define APP_RELEASE_ADDRESS_H

#include "download/download.h"
#include "store/records.h"

typedef struct {
    const Member *member; // for a team, one of its members
    bool for_team;        // all of the team can read it
    // In a zip, how the names of its files start; for a push, the repository, with any password.
    const char *place;
    const char *obstacle; // why there is no place; safe to show
    bool needs_mending;   // the obstacle is more than that nothing was handed in there
} Address;

typedef VEC(Address) Addresses;

// Those of a class who are to get their feedback. A team is chosen as a whole.
typedef struct {
    Arena *arena;
    const Class *class; // as it was graded
    const bool *chosen; // by member
} Recipients;

static inline bool is_recipient(const Recipients *recipients, const Member *member) {
    return recipients->chosen[member - recipients->class->members.items];
}

// "00123" or "team Red", safe to show.
const char *address_owner(Arena *arena, const Address *address);

// A folder for each student.
Addresses addresses_plain(const Recipients *recipients);
// The participants' numbers come from `worksheet`, whose rows are looked up in `roster`. Without
// one they are those of the download that was graded. Groups' numbers come only from `download`,
// which has its owners, and may be empty.
Addresses addresses_moodle(const Recipients *recipients, const Roster *roster,
                           const Roster *worksheet, const Download *download);
// `download` has its owners.
Addresses addresses_canvas(const Recipients *recipients, const Download *download);
// `present` is the class as its roster reads now, with the repositories.
Addresses addresses_of_repositories(const Recipients *recipients, const Class *present);

#endif
