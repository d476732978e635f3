// What this machine has. Each thing is looked for once, when it is first asked about.
#ifndef TOOLCHAIN_MACHINE_H
#define TOOLCHAIN_MACHINE_H

#include "base/vec.h"

typedef struct {
    const char *problem; // when there is none to use: the cause and the way out
    const char *version; // "4.1.4"
    int major;
    const char *mpicc, *mpicxx, *mpirun;
    Strings include_folders, library_folders;
} OpenMpi;

typedef struct {
    const char *name, *path; // the path is NULL if it was not found
    const char *version;     // all that --version prints
} Program;

typedef struct {
    const char *name, *uuid;
    const char *architecture; // "sm_90"
    Strings devices;          // the nodes that a sandbox needs to use it, its own first
} Gpu;

typedef VEC(Gpu) Gpus;
typedef VEC(int) Cores;

typedef struct {
    int number; // the lowest of its hyperthreads, whoever may use that
    int thread; // one of them that we may use
} PhysicalCore;

typedef VEC(PhysicalCore) PhysicalCores;

typedef struct {
    Arena *arena;
    const char *mpi_folder; // NULL for the Open MPI on PATH
    int cores;              // hyperthreads count
    PhysicalCores physical_cores;
    size_t free_memory;
    // A cluster's worker sets these three before it asks for anything.
    bool lends_search_paths; // see toolchain/search_paths.h
    Strings mounts;          // for every toolchain
    const char *course_root; // where the course that was loaded is a copy; else NULL
    const OpenMpi *mpi;
    const Gpus *gpus;
    // These two are set by machine_gpus().
    const char *gpu_remark; // why there is no GPU to use, or why some are left out; else NULL
    bool gpus_out_of_order; // there are some, but their driver does not answer
    VEC(const Program *) programs;
} Machine;

Machine machine_survey(Arena *arena, const char *mpi_folder);
const OpenMpi *machine_mpi(Machine *machine);
// The cards that we may use, all of one kind.
const Gpus *machine_gpus(Machine *machine);
// The percentage of the last second in which the card was at work; 0 if the driver does not say.
int gpu_utilization(Arena *arena, const Gpu *gpu);
// Looks on PATH, then in `folders`.
const Program *machine_program(Machine *machine, const char *name, const Strings *folders);

#endif
