// Gives assistants the students whom they mark and answer for on the site.
#ifndef APP_ASSIGN_H
#define APP_ASSIGN_H

#include "app/caller.h"
#include "base/error.h"
#include "model/duty.h"

// It takes the place of what the assistant had. The duty's time and user are set.
bool app_assign(Duty *duty, Caller *caller, Error *error);

typedef struct {
    Duties duties;    // of every assistant
    Strings sections; // of the rosters
} Assistants;

bool app_list_assistants(Assistants *out, Caller *caller, Error *error);
// "section A, section B, 00123", "everyone" or "nobody"
const char *duty_text(Arena *arena, const Duty *duty);

#endif
