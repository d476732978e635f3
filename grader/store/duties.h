// What each assistant has been given. The last word counts, and the earlier ones are kept.
#ifndef STORE_DUTIES_H
#define STORE_DUTIES_H

#include "model/duty.h"
#include "store/store.h"

// It sets the duty's time.
bool duties_add(Duty *duty, Store *store, Error *error);
// Of all who have been given one or can sign in as an assistant, by name.
bool duties_list(Duties *out, Arena *arena, Store *store, Error *error);
// Whether the student, or one of their team, is the assistant's.
bool duties_cover(bool *out, Store *store, const char *assistant, const char *task,
                  const char *student, Error *error);
// The sections of all present rosters.
bool duties_known_sections(Strings *out, Arena *arena, Store *store, Error *error);

#endif
