// What course.yaml says of the cluster. docs/slurm.md describes each key.
#ifndef COURSE_SLURM_H
#define COURSE_SLURM_H

#include "base/error.h"
#include "base/vec.h"

// Text is NULL, and a number 0, where the choice is left to pargrade or to the cluster.
typedef struct {
    bool is_default; // `executor: slurm`
    bool is_used;    // that, or the course has a `slurm` section
    const char *partition, *gpu_partition, *account, *qos, *reservation, *constraint, *cluster;
    const char *time; // as sbatch takes it
    const char *gres; // "gpu", "gpu:a100"; NULL to ask for no GPUs
    Strings options, gpu_options, timed_options;
    Strings module_path, modules, setup, mounts;
    int cores, max_gpus, hand_ins_per_task, max_running, retries, workers;
    size_t memory;
    double poll, patience, idle;
    bool multi_node;
    const char *mpi_plugin; // for srun --mpi
    const char *network;    // the interfaces or subnets between ranks on several nodes
} SlurmSettings;

struct Node;
// `course_file` is the root of course.yaml, or NULL.
bool slurm_settings_read(SlurmSettings *out, Arena *arena, const struct Node *course_file,
                         Error *error);

#endif
