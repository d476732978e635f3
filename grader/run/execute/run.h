// Launches a built program once and observes it.
#ifndef EXECUTE_RUN_H
#define EXECUTE_RUN_H

#include "course/task.h"
#include "execute/job.h"
#include "splice/line_map.h"
#include "toolchain/toolchain.h"

// What a run is given.
typedef struct {
    Strings args;
    const char *input; // the path of standard input, or NULL
    TaskFiles files;
    Digest digest;         // of all three
    const char *generated; // the generator's folder, or NULL
} RunInput;

void run_note_input(const Site *site, const RunInput *input);

// A built program, with the names of its source files by whose they are.
typedef struct {
    Artifact artifact;
    Strings student_names, scaffold_names;
    const char *main; // the file that a hosted program starts from
    LineMap lines;
} Executable;

typedef struct {
    const Toolchain *toolchain;
    Artifacts parts;
    Digest inside_programs;
    const Executable *program;
    const Executable *empty_program; // tells a launcher that fails from a program that does
    const RunInput *input;
    int ranks, threads;
    int nodes; // of the Slurm job, over which the ranks are spread; 0 for this machine
    const SlurmSettings *cluster;
    int gpus;             // that the test asks for
    int real_gpus;        // that the run is assigned
    const char *gpu_name; // of those; else NULL
    Limits limits;
    bool synchronous_sends;
    bool is_literal;        // the program was built with the toolchain's literal_flags
    bool may_fail;          // the test allows an exit code other than 0
    bool watches_memory;    // set by a job that is not timed
    bool times_gpus;        // set by a timing job, or for a profile
    const char *batch_done; // for a cadence: the input is fed line by line, see feed.h
    int chance;             // for the emulator: see judge/doubts.h
    int timing_seed;        // 0 leaves message timing alone
    bool locates_calls;     // each call is traced to the student's or the scaffold's line
    Strings wanted_files;   // kept up to the output limit; others only if they are small
} RunOrder;

Job run_job(const RunOrder *order);

// One launch, on the given cores (none: any). For jobs that launch more than once.
bool run_once(Evidence *out, const RunOrder *order, const Site *site, const Cores *cores,
              Error *error);
// The same shape and limits, with the empty program and no input.
RunOrder run_order_for_empty_program(const RunOrder *order);

#endif
