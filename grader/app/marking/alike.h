// The hand-ins that failed in the same way, as the class's page groups them.
#ifndef APP_MARKING_ALIKE_H
#define APP_MARKING_ALIKE_H

#include "app/marking/commenting.h"

typedef struct {
    const Member *member; // the first of a team
    Receipt receipt;
    const char *place, *quote; // that the failure names, or NULL
} Alike;

typedef VEC(Alike) Alikes;

// The failure is in that run of the member's. SIZE_MAX stands for the first that failed.
bool alike_find(Alikes *out, Failure *failure, Arena *arena, const GradedTask *graded,
                const Member *member, size_t run, Error *error);
// As one reusable deduction.
bool alike_comment(Decided *out, Deciding *deciding, const Alikes *group,
                   const CommentOptions *comment, Error *error);

#endif
