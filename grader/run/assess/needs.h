// What grading a hand-in needs from jobs. Private to this folder.
//
// Each need_ function gives what is asked for, or returns false: either the request has a fault, or
// a job is under way and the scheduler knows when to ask again.
#ifndef ASSESS_NEEDS_H
#define ASSESS_NEEDS_H

#include "judge/judge.h"
#include "plan/plan.h"
#include "schedule/scheduler.h"

typedef struct {
    Plan *plan;
    Scheduler *scheduler;
    Arena *arena;      // for this asking only
    const char *fault; // ours or the task's
} Request;

// Returns false, like the need_ functions.
bool request_fail(Request *request, const char *format, ...) PRINTF_LIKE(2, 3);
bool need_job(JobOutput *out, Request *request, const Job *job, Scope scope);

// How a tree is built in the plain way, with the task's flags and library.
bool need_task_order(BuildOrder *out, Request *request, const Tools *tools, const Spliced *tree);
// A build with the task's flags and library. It is the evidence that says whether it succeeded.
bool need_build(JobOutput *out, Request *request, const Tools *tools, const Spliced *tree,
                Scope scope);
bool build_succeeded(const JobOutput *build);
Executable executable_of(Arena *arena, const Plan *plan, const Spliced *tree,
                         const JobOutput *build);
// A line end and the toolchain's word on a failed build, or "".
const char *advice_on(Arena *arena, const Tools *tools, const Evidence *build);
bool need_reference(Executable *out, Request *request, const Tools *tools);
bool need_empty_program(Executable *out, Request *request, const Tools *tools);
bool need_parts(Artifacts *out, Request *request, const Tools *tools, bool for_build);
bool need_helper(Helper *out, Request *request, const HelperPlan *helper);
// A job that all hand-ins share, of which only the files matter.
bool need_product(Artifact *out, Request *request, const Job *job, Scope scope, const char *name,
                  const char *what);

// A run, ready but for the program.
typedef struct {
    const RunPlan *plan;
    RunOrder order;
    const char *generated; // the generator's folder, or NULL
    Digest generated_digest;
    bool afresh;    // not to be answered by the evidence of the same run
    bool unchecked; // need_observation has put in the build without checks
} Launch;

bool need_launch(Launch *out, Request *request, const RunPlan *run);
// Runs the launch's program, which was built from `tree`. An emulated run that is too long under
// its checks is done again without them, and the launch then has that program.
bool need_observation(JobOutput *out, Request *request, Launch *launch, const Spliced *tree,
                      Scope scope);
// What an expectation is held against: its own file, the generator's, or the reference's output.
bool need_answer(Standard *out, Request *request, const Launch *launch,
                 const Expectation *expectation);
// Gives a standard its comparison with what was observed. It needs no job.
void need_comparison(Standard *standard, Request *request, const Expectation *expectation,
                     const Evidence *observation, Scope scope);
// The same run with the reference's program, and with message timing left alone.
bool need_reference_run(JobOutput *out, Request *request, const Launch *launch,
                        const Executable *reference);
// Judges an observation, getting the reference's output and the checkers' decisions as needed.
// An emulated run that leaves doubts is repeated, to settle them.
bool need_ruling(Ruling *out, Request *request, const Launch *launch, const Evidence *observation,
                 const json_t *build_facts, Scope scope);
// Adds to the ruling on a run on a card what its audits find.
bool need_audits(Ruling *ruling, Request *request, const RunPlan *plan, const Spliced *tree,
                 Scope scope, bool is_reference);
// Turns a ruling with an unproven read into an error, if the read is in the source.
bool need_proof(Ruling *ruling, Request *request, const Launch *launch, const Spliced *tree,
                Scope scope);

// A tree's count in a run that has a `counted` plan. `key` is NULL, or gets its evidence's.
bool need_count(Count *out, Digest *key, Request *request, const RunPlan *plan, const Spliced *tree,
                Scope scope);
// Its work on one rank and one thread, with one share of the input for weak scaling; 0 if it fails.
bool need_serial_work(double *out, Request *request, const RunPlan *plan, const Spliced *tree,
                      Scope scope);
// What a speed-up is measured against, given that figure.
double serial_work_of(const Run *run, const Count *count, double alone);
// Whether the next two can be asked for: there is a reference, or a kit's record of it.
bool has_yardstick(const Plan *plan, const RunPlan *run);
bool need_reference_signs(const Signs **out, Request *request, const RunPlan *plan);
bool need_reference_count(const Yardstick **out, Request *request, const RunPlan *plan);

// A hand-in's run that earns points so far.
typedef struct {
    const RunPlan *plan;
    const Spliced *tree;
    Scope scope;
    bool is_reference;
    const Signs *signs;
    bool was_long; // too long for the emulator's checks, and so for a count
} Passed;

// Adds the count to its ruling, takes the points of a disguise, and gives counted marks. `limit` is
// set to what slows the program down, if that is known.
bool need_parallelism(Ruling *ruling, const char **limit, Request *request, const Passed *passed);

// What the kernels and copies of an untimed run on a card take; empty for most runs.
bool need_profile(GpuProfile *out, const Request *request, const Launch *launch,
                  const Passed *passed);

// The speed marks of a run that was right, with the evidence of its timing.
bool need_speed(Ruling *out, JobOutput *timed, Request *request, const Launch *launch,
                const json_t *build_facts, Scope scope);
// A failure of any kind counts only if the task's reference, where it has one, passes the same run.
bool need_control(Request *request, const Launch *launch, const Ruling *ruling);
// The same for the ruling on a timing.
bool need_timed_control(Request *request, const Launch *launch, const Ruling *ruling);
// The same for a hand-in that was refused before it was built. It needs no job.
bool need_control_of_text(Request *request);
#define REFERENCE_FAILS "the task's own reference fails this run (%s); run `pargrade verify`"

// The ruling on a failed build: the student's compile error, unless the task does not build either.
bool need_blame(Ruling *out, Request *request, const Tools *tools, const Spliced *tree,
                const Evidence *build, bool is_reference);

#endif
