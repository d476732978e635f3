// A task's hand-ins in the order in which they are marked, under the names that markers see.
#ifndef APP_MARKING_PILE_H
#define APP_MARKING_PILE_H

#include "app/class/graded.h"
#include "app/comment.h"
#include "app/site.h"

typedef VEC(const Member *) Members;

// Those who work alone, and the first of each team.
Members hand_in_owners(Arena *arena, const Class *class);

typedef struct {
    const Member *member;
    const char *key;
} PileEntry;

typedef struct {
    Arena *arena;
    const GradedTask *graded;
    const char *secret;     // of the aliases; NULL if names are shown
    VEC(PileEntry) entries; // in the roster's order, unless that would give the names away
} Pile;

bool pile_make(Pile *out, Arena *arena, const GradedTask *graded, Error *error);
const char *pile_key(const Pile *pile, const Member *member);
Marked pile_name(const Pile *pile, const Member *member);

MarkingState marking_state_of(const Grade *grade);
// With a `visit`, only the visitor's hand-ins are listed.
bool pile_progress(MarkingProgress *out, const Pile *pile, Visit *visit, Error *error);

#endif
