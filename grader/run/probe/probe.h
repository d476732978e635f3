// The grader's side of the MPI probe: makes its wrappers, watches its records for a deadlock, and
// turns them into a report. The records are hostile bytes. docs/diagnosis.md has the rules.
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "base/error.h"
#include "base/json.h"

// Appends wrappers.c, given `gcc -E` of <mpi.h>. It is compiled with the sources in
// share/pargrade/inside/mpi and common, and -I share/pargrade/inside.
bool probe_generate_wrappers(Buf *out, Bytes preprocessed_header, Error *error);

typedef struct {
    int ranks;
    // A descriptor for $PARGRADE_PROBE/rank-N that the callee closes, or -1.
    int (*open_record)(void *context, int rank);
    void *context;
    bool synchronous_sends;
} ProbeSource;

// Whether the rank has called MPI_Abort or met an MPI error, and whether it waits in a call.
bool probe_has_failed(const ProbeSource *source, int rank);
bool probe_is_waiting(const ProbeSource *source, int rank);

typedef struct DeadlockWatch DeadlockWatch;

// Copies `source`.
DeadlockWatch *deadlock_watch_new(const ProbeSource *source);
void deadlock_watch_dispose(DeadlockWatch **watch);
// To be called now and then, with clock_seconds(). True once a deadlock is certain.
bool deadlock_watch_poll(DeadlockWatch *watch, double now);
// Whether all ranks are blocked, so that the next poll should follow in about 25 ms.
bool deadlock_watch_suspects(const DeadlockWatch *watch);

// After the run; `watch` may be NULL. All text is safe to show.
//   ranks: one object each, with
//     init_entered, initialized, finalized, damaged      a damaged record counts as an empty one
//     in, last: {text, frames}                           either may be absent
//     calls: [{name, count, frames}]                     only a name for those that were not kept
//     error: {text, frames, time, abort_code}            absent without one; the code for an abort
//     warnings: [{text, frames}]
//     messages_sent, bytes_sent, messages_received, collectives, sends_uncounted
//     sizes: [bytes], sizes_complete, sent_to: [{rank, messages, bytes}]
//     parts_to: as sent_to, for collectives
//   deadlock: {cause, sides}                             absent without one
//   vain_polling: the same, if the ranks poll for what cannot come; with may_end if one is busy too
//   findings: [{event, text, sides}]                     as a rank's events; absent without any
// A side is a call: {rank, text, frames}.
json_t *probe_report(const ProbeSource *source, const DeadlockWatch *watch);

#endif
