// Grades on a Slurm cluster. The process on the login node submits job arrays and records what
// their workers leave in files; docs/slurm.md tells the whole of it.
#ifndef SLURM_SLURM_H
#define SLURM_SLURM_H

#include "assess/executor.h"

// Goes on with the jobs that an earlier call left.
Executor executor_slurm;

// One task of the job array whose folder this is.
bool slurm_work(const char *folder, size_t index, Error *error);

typedef enum { SLURM_FINE, SLURM_NOTABLE, SLURM_BROKEN } SlurmHealth;

typedef struct {
    SlurmHealth health;
    const char *topic, *text;
} SlurmCheck;

typedef VEC(SlurmCheck) SlurmChecks;

// Whether the cluster answers, and would take the jobs of each task. Submits nothing.
SlurmChecks slurm_survey(Arena *arena, Runner *runner);

#endif
