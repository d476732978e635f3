// Staff's decisions, which are only ever added to.
#ifndef STORE_DECISIONS_H
#define STORE_DECISIONS_H

#include "model/decision.h"
#include "store/store.h"

// Sets the number and the time.
bool decisions_add(Decision *decision, Store *store, const char *task, Error *error);
// A student's own and those shared with their team, oldest first, and then the deductions that
// their comments use. With no `student`, the task's.
bool decisions_of(Decisions *out, Arena *arena, Store *store, const char *task, const char *student,
                  Error *error);

#endif
