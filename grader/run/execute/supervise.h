// Decides, while a program runs, that waiting longer is of no use. Private to this folder.
#ifndef EXECUTE_SUPERVISE_H
#define EXECUTE_SUPERVISE_H

#include "execute/feed.h"
#include "execute/job_sandbox.h"
#include "execute/run.h"
#include "probe/probe.h"

typedef struct {
    Sandbox *sandbox;
    Feed *feed;
    int ranks;
    ProbeSource records;
    DeadlockWatch *deadlock; // NULL without MPI
    bool ends_on_failure;
    double began;
    double stop_at;    // 0 until a rank has failed
    double next_check; // for ranks that left early; 0 until one has ended
} Supervisor;

// Sets the supervisor to watch the command. It must stay where it is from here on.
void supervisor_init(Supervisor *supervisor, SandboxCommand *command, const Box *box,
                     const RunOrder *order, Feed *feed);
void supervisor_dispose(Supervisor *supervisor);

// Whether a rank that exits with an error ends the run. Workers may wait for it for ever.
bool supervisor_ends_on_failure(const RunOrder *order);

// {"status": N} or {"signal": N}, with "time"; NULL while the rank has not ended.
json_t *read_rank_ending(Sandbox *sandbox, int rank);

#endif
