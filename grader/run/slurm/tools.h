// Slurm's commands. None of them needs the accounting database. Private to this folder.
#ifndef SLURM_TOOLS_H
#define SLURM_TOOLS_H

#include "base/error.h"
#include "base/vec.h"

// `words` start with the command's name. It gets only the few variables that it needs, because
// sbatch hands all of its own to the job. `cluster` is NULL for the local one.
bool tool_run(Buf *out, const Strings *words, const char *cluster, Error *error);
// An input error unless sbatch and the others are on PATH.
bool tools_are_installed(Error *error);

typedef enum {
    REFUSAL_FINAL,    // a wrong partition, account or option
    REFUSAL_PASSING,  // no answer, so what was asked for may yet have happened
    REFUSAL_QUOTA,    // the user has too many jobs
    REFUSAL_HARDWARE, // no node is that large
} Refusal;

Refusal tool_refusal(const Error *error);

// The value in `scontrol show config`, or NULL.
const char *tool_setting(Arena *arena, Bytes configuration, const char *name);
bool tool_read_configuration(Buf *out, const char *cluster, Error *error);
// How many tasks one array may have.
size_t tool_array_limit(Bytes configuration);

// The most that a node has. The memory is 0 where Slurm does not keep count of it.
typedef struct {
    int cores, physical_cores;
    size_t memory;
} NodeSize;

// `partition` is NULL for the default one. All is 0 if there is no such partition.
bool tool_node_size(NodeSize *out, const char *partition, const char *cluster, Error *error);

// A task of a job array, as squeue lists it.
typedef struct {
    const char *name, *job, *state, *reason;
    long index;         // -1 for several
    double limit, left; // in seconds; INFINITY where Slurm names none
} QueueEntry;

typedef VEC(QueueEntry) QueueEntries;

// The jobs with these names, with those that ended a moment ago.
bool tool_list_queue(QueueEntries *out, Arena *arena, const Strings *names, const char *cluster,
                     Error *error);
bool queue_entry_has_ended(const QueueEntry *entry);
// Held by Slurm after a failure, until an administrator lets it go.
bool queue_entry_is_stuck(const QueueEntry *entry);
// Pending for a reason that does not go away by waiting one's turn.
bool queue_entry_waits_for_long(const QueueEntry *entry);

typedef enum {
    SHORT_OF_PRIORITY, // other jobs are before it, or there is some other reason
    SHORT_OF_NODES,    // it is next
    SHORT_OF_JOBS,     // the user or the account may have or use no more at once
} Shortage;

Shortage queue_entry_shortage(const QueueEntry *entry);
// "Slurm job 12_3 ended early as TIMEOUT", and the end of its log, which is copied into `logs`.
// `state` is NULL if Slurm has forgotten the job.
const char *tool_describe_loss(Arena *arena, const char *job, const char *state,
                               const char *log_path, const char *logs);

#endif
