// Tries, once for a machine, whether a toolchain's short cuts let a program start and end there.
#ifndef EXECUTE_RUN_SHORTCUTS_H
#define EXECUTE_RUN_SHORTCUTS_H

#include "execute/run.h"

// Launches the order's empty program, and on a card a small kernel. If either does not end
// cleanly, the job has a fault.
Job run_shortcuts_job(const RunOrder *order);

#endif
