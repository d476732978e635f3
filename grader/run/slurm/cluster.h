// The server's grading on Slurm, with workers that stay. docs/slurm.md states the rules.
//
// An assessment is not advanced here but SENT. It is cut into a PORTION for each shape of its runs.
// A portion whose result is not on record waits until a worker of that KIND, which is a shape that
// all tasks share, has room for it. The worker queues its portions as the server does its tickets,
// and its results are written into the assessment run by run. Slurm's commands run in the
// background.
#ifndef SLURM_CLUSTER_H
#define SLURM_CLUSTER_H

#include "assess/executor.h"
#include "model/submission.h"

typedef struct Cluster Cluster;
typedef struct SentAssessment SentAssessment;

// An input error unless Slurm's commands are there.
bool cluster_check_tools(Error *error);
Cluster *cluster_new(Runner *runner);
// The workers stay, and the next Cluster goes on with them. NULL is ignored.
void cluster_free(Cluster *cluster);
// Freezes the task. All are added before the first turn.
bool cluster_add_task(Cluster *cluster, const Plan *plan, Error *error);
// Waits that long, and then takes in results, hands out portions, and hires and retires workers.
// False only if the state folder fails.
bool cluster_turn(Cluster *cluster, double seconds, Error *error);
// What is amiss at present, for staff: a line or more for each thing.
void cluster_describe_trouble(Buf *out, const Cluster *cluster);
// Ends all workers of the course, once no Cluster is left.
void cluster_dismiss(const Course *course, const Notices *notices);

// Whoever waits for an assessment.
typedef struct {
    const void *context;
    double (*rank)(const void *context, size_t index); // as for an Asker
    json_t *(*standing)(const void *context);          // a new object, for the worker's queue
    bool *is_slow;                                     // is set if a worker finds it so
} Sender;

// The assessment is spliced from `hand_in`. What is given must last until sent_withdraw.
SentAssessment *cluster_send(Cluster *cluster, Assessment *assessment, const HandIn *hand_in,
                             const OwnRun *own_run, Sender sender);
// Whether it is done, or a worker has had some of it.
bool sent_has_begun(const SentAssessment *sent);
// Stops its jobs, if it has any. NULL is ignored.
void sent_withdraw(SentAssessment *sent);

#endif
