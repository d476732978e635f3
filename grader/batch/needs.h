// What grading a hand-in needs from jobs. Private to this folder.
//
// Each need_ function gives what is asked for, or returns false: either the errand has a fault, or
// a job is under way and the scheduler knows when to ask again.
#ifndef BATCH_NEEDS_H
#define BATCH_NEEDS_H

#include "batch/plan.h"
#include "batch/scheduler.h"
#include "judge/judge.h"

typedef struct {
    Plan *plan;
    Scheduler *scheduler;
    Arena *arena;      // for this asking only
    const char *fault; // ours or the task's
} Errand;

// Returns false, like the need_ functions.
bool errand_fail(Errand *errand, const char *format, ...) PRINTF_LIKE(2, 3);
bool need_job(Finding *out, Errand *errand, const Job *job, Scope scope);

// How a tree is built in the plain way, with the task's flags and library.
bool need_task_order(BuildOrder *out, Errand *errand, const Kit *kit, const Spliced *tree);
// A build with the task's flags and library. It is the evidence that says whether it succeeded.
bool need_build(Finding *out, Errand *errand, const Kit *kit, const Spliced *tree, Scope scope);
bool build_succeeded(const Finding *build);
Executable executable_of(Arena *arena, const Plan *plan, const Spliced *tree, const Finding *build);
// A line end and the toolchain's word on a failed build, or "".
const char *advice_on(Arena *arena, const Kit *kit, const Evidence *build);
bool need_reference(Executable *out, Errand *errand, const Kit *kit);
bool need_empty_program(Executable *out, Errand *errand, const Kit *kit);
bool need_parts(Artifacts *out, Errand *errand, const Kit *kit, bool for_build);
bool need_helper(Helper *out, Errand *errand, const HelperPlan *helper);
// A job that all hand-ins share, of which only the files matter.
bool need_product(Artifact *out, Errand *errand, const Job *job, Scope scope, const char *name,
                  const char *what);

// A run, ready but for the program.
typedef struct {
    const RunPlan *plan;
    RunOrder order;
    const char *generated; // the generator's folder, or NULL
    Digest generated_digest;
} Launch;

bool need_launch(Launch *out, Errand *errand, const RunPlan *run);
// The same run with the reference's program, and with message timing left alone.
bool need_reference_run(Finding *out, Errand *errand, const Launch *launch,
                        const Executable *reference);
// What an expectation is held against: its own file, the generator's, or the reference's output.
bool need_answer(Standard *out, Errand *errand, const Launch *launch,
                 const Expectation *expectation);
// Judges an observation, getting the reference's output and the checkers' decisions as needed.
bool need_ruling(Ruling *out, Errand *errand, const Launch *launch, const Evidence *observation,
                 const json_t *build_facts, Scope scope);
// The speed marks of a run that was right, with the evidence of its timing.
bool need_speed(Ruling *out, Finding *timed, Errand *errand, const Launch *launch,
                const json_t *build_facts, Scope scope);
// A crash, a limit or a broken rule counts only if the task's reference gets through the same run.
bool need_control(Errand *errand, const Launch *launch, const Ruling *ruling);
#define REFERENCE_FAILS "the task's own reference fails this run (%s); run `pargrade verify`"

// The ruling on a failed build: the student's compile error, unless the task does not build either.
bool need_blame(Ruling *out, Errand *errand, const Kit *kit, const Spliced *tree,
                const Evidence *build, bool is_reference);

#endif
