// Records written by hand, of a job whose ranks have started and share MPI_COMM_WORLD.
#ifndef TESTS_PROBE_FORGERY_H
#define TESTS_PROBE_FORGERY_H

#include "mpi/record.h"
#include "probe/probe.h"

enum { JOB_RANKS = 3 };
enum { SEND = 1, RECV, IRECV, WAIT, BCAST, BARRIER, FINALIZE, FUNCTION_END };

typedef struct {
    Record *ranks[JOB_RANKS];
    int files[JOB_RANKS];
    ProbeSource source;
    DeadlockWatch *watch;
    double now;
    json_t *report;
} Job;

// At first every rank waits in MPI_Finalize.
int job_set_up(void **state);
int job_tear_down(void **state);
#define JOB_TEST(function) cmocka_unit_test_setup_teardown(function, job_set_up, job_tear_down)

RecordChannel *job_channel(Job *job, int rank, int peer, int tag);
// These put the rank into a blocking call.
Operation *job_send(Job *job, int rank, int peer, int tag);
Operation *job_receive(Job *job, int rank, int peer, int tag);
Operation *job_collective(Job *job, int rank, int function, int root);
// Posts a receive, earlier than any blocking one.
Operation *job_post(Job *job, int rank, int peer, int tag);
void job_wait_for_posted(Job *job, int rank);

// Polls that often, while all ranks but `stopped` (-1 for none) look for messages.
bool job_poll(Job *job, int polls, int stopped);
// The cause after ample polling by a new watch, or "".
const char *job_cause(Job *job);
// A rank's part of a new report.
json_t *job_report(Job *job, int rank);

#endif
