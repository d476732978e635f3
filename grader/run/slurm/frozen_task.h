// The task as it was when its jobs were submitted. Workers read a frozen copy of it, so that an
// edit meanwhile cannot give two students different tests. Private to this folder.
#ifndef SLURM_FROZEN_TASK_H
#define SLURM_FROZEN_TASK_H

#include "plan/plan.h"

// Of all that decides a result and can be seen from the login node: the task's files, the course's
// settings that bear on it, the secret, the call's options and pargrade itself.
bool frozen_task_digest(Digest *out, const Plan *plan, Error *error);
// Of pargrade's programs and toolchain files.
bool digest_of_pargrade(Digest *out, Error *error);
// Of those of the above that a worker's runner is opened with: all but the task and its secret.
void frozen_task_hash_course(Hasher *hasher, const Runner *runner);
// Where the copy lies, below the task's folder of jobs.
const char *frozen_task_folder(Arena *arena, const char *jobs_folder, const char *digest);
// Fails if the copy is no longer as it was made.
bool frozen_task_check(const char *folder, Error *error);
// Makes the copy unless it is sound. Fails if the task is no longer what `digest` names.
bool frozen_task_make(const char *folder, const Plan *plan, const Digest *digest, Error *error);

#endif
