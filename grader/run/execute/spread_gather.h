// Private to spread.c.
#ifndef EXECUTE_SPREAD_GATHER_H
#define EXECUTE_SPREAD_GATHER_H

#include "execute/supervise.h"

// Puts what the rank runners reported into the box, and observes it as one run.
bool spread_gather(Evidence *out, Box *box, const char *folder, const RunOrder *order,
                   const Supervisor *supervisor, Error *error);

#endif
