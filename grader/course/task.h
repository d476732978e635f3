// A task as its YAML files describe it, checked and with every combination spelled out.
// Paths are absolute; names are relative. All of it is immutable once loaded.
#ifndef COURSE_TASK_H
#define COURSE_TASK_H

#include "base/error.h"
#include "base/vec.h"
#include "course/course.h"
#include "course/plot.h"
#include "match/match.h"
#include "model/result.h"

// A file of the task, and its name in the sandbox. Folders are listed file by file.
typedef struct {
    const char *name, *path;
} TaskFile;
typedef VEC(TaskFile) TaskFiles;

typedef struct {
    const char *name;
    const char *head, *foot; // paths; NULL for none
} SubmitFile;

typedef struct {
    double timeout;
    size_t memory, disk, output, stack;
    int processes; // 0: as many as the run's shape needs, with room to spare
} Limits;

typedef enum { BUILD_COMPILER, BUILD_MAKE, BUILD_CMAKE } BuildTool;

typedef struct {
    BuildTool tool;
    const char *target; // NULL for the default one
    const char *executable;
    const char *file;   // make's build file; NULL for the usual names
    bool student_files; // the student's own Makefile or CMakeLists.txt
} BuildRecipe;

// A generator, a checker or a serial program: one source file or script in testcases/TASK/.
typedef struct {
    TaskFile source;
    TaskFiles includes; // the headers beside it
    Strings args;       // {seed} is still to be filled in
} TaskProgram;

typedef enum {
    EXPECT_GIVEN,     // `expected` holds the table, the text or the pattern
    EXPECT_GENERATED, // the generator writes it, as expected/SOURCE
    EXPECT_REFERENCE, // what the reference gives in the same run
    EXPECT_CHECKER,   // `checker` decides; `expected` is its answer file, if the test names one
} ExpectationOrigin;

enum { ALL_RANKS = -1, ANY_EXIT = -1 };

typedef struct {
    ExpectationOrigin origin;
    MatchKind kind;
    MatchOptions options;
    const char *source; // the file's name or the pattern, as tests.yaml has it; else NULL
    Bytes expected;
    const TaskProgram *checker;
    ExpectationOrigin answer_origin; // of a checker's answer file
    const char *file;                // one that the program wrote; NULL for its output
    bool standard_error;
    bool partial; // an output that misses it still earns a share
    int rank;     // or ALL_RANKS
} Expectation;

typedef struct {
    bool every_rank;                    // each rank sent or received something
    VEC(int64_t) sizes;                 // a point-to-point message of each size was sent
    int64_t min_messages, max_messages; // of all ranks; -1 for no bound
    int64_t min_bytes, max_bytes;
} Traffic;

typedef enum {
    SPEED_BY_REFERENCE,  // the time over the reference's
    SPEED_BY_SPEEDUP,    // the time on one rank and one thread over the time in this shape
    SPEED_BY_EFFICIENCY, // the speed-up over ranks x threads
    SPEED_BY_CADENCE,    // the slowest batch's time over the time that a batch may take
    SPEED_BY_SERIAL,     // the time of a serial program over the time of this run
    SPEED_BY_COUNTED,    // the reference's work on one rank and one thread over the longest chain
    SPEED_BY_WEAK,       // one worker on one share of the input, over this run: by count or by time
} SpeedMeasure;

static inline bool speed_needs_reference(SpeedMeasure by) {
    return by == SPEED_BY_REFERENCE || by == SPEED_BY_CADENCE || by == SPEED_BY_SERIAL;
}

typedef struct {
    double measure, share; // the share of the run's points, from 0 to 1
} SpeedMark;

typedef struct {
    SpeedMeasure by;
    bool is_counted;      // and not timed
    VEC(SpeedMark) scale; // by rising measure; straight lines between, level beyond the ends
    double work;          // that one run does, for a rate in the message; or 0
    const char *work_unit;
    double every;     // a cadence's seconds for each batch
    const char *done; // a cadence's pattern for the line that answers a batch; else NULL
} Speed;

// One combination of a test, with the task's settings already merged in.
typedef struct Run {
    const char *test;
    const char *label; // "pool, 9 ranks"; "scan, 2 ranks, 4 threads, n=100"
    int ranks, threads, gpus;
    bool gpus_optional; // where there are none, the CPU does the same work
    int nodes;          // that the ranks are spread over; 0 where one machine will do
    Params params;
    double points;    // this run's share
    bool extra;       // its points are outside the task's maximum
    bool hidden;      // its student learns only the verdict, until the task is released
    bool result_only; // and after that too
    bool warnings_fail, mpi_errors_are_notes;
    Strings args;      // {seed} is still to be filled in
    const char *input; // the path of standard input; NULL for none
    TaskFiles files;
    Strings folders; // the paths of those that `files` took whole
    const TaskProgram *generator;
    int exit; // or ANY_EXIT
    Limits limits;
    VEC(Expectation) expectations;
    Strings require, forbid;
    const Traffic *traffic;
    bool require_kernel, synchronous_sends;
    int repeat;       // at least 1
    Strings sanitize; // sorted; of address, undefined, races and compute-sanitizer's tools
    const Speed *speed;
    const TaskProgram *serial;  // that the speed is measured against, or NULL
    const struct Run *unit;     // for weak scaling, its input on one rank and one thread; or NULL
    bool is_uncounted;          // its work is counted only if it is marked by that
    const char *recorded_count; // in a kit, the reference's figures as JSON; else NULL
    bool needs_real_gpu;
    Plots plots;
} Run;

static inline bool run_has_counted_marks(const Run *run) {
    return run->speed && run->speed->is_counted;
}

static inline bool run_scales_weakly(const Run *run) {
    return run->speed && run->speed->by == SPEED_BY_WEAK;
}

// How many times its input is that of one rank and one thread.
static inline int run_shares(const Run *run) {
    return run_scales_weakly(run) ? run->ranks * run->threads : 1;
}

static inline bool run_is_timed(const Run *run) {
    return run->speed && !run->speed->is_counted;
}

// A hand-in that belongs to the task: a file or a folder.
typedef struct {
    const char *name; // "starter", "wrong/off-by-one.c"
    const char *path;
    const char *verdict; // what it declares; NULL for any failure
    const char *says;    // a pattern that the message must hold, or NULL
} Variant;

// Where `require` or `forbid` names a function.
typedef struct {
    const char *name, *place;
} NamedCall;

typedef struct {
    const Course *course;
    const char *name, *title, *language;
    const char *topic; // or NULL
    bool uses_mpi, uses_openmp, uses_nccl;
    Strings uses; // those three, and what else the toolchain offers
    // From the toolchain's files: see course/language.h. Workers are ranks without MPI.
    bool is_hosted, has_workers, offers_workers, takes_gpus, prefers_gpus;
    const char *main; // the file that a hosted program starts from
    VEC(SubmitFile) submit;
    Strings also;       // glob patterns for further files of the student's, beside the answer
    const char *folder; // where the answer is looked for first, or NULL
    TaskFiles supplied; // build files among them
    Strings flags, link_flags;
    Strings forbid; // what task.yaml forbids, which every run's list holds too
    VEC(NamedCall) named_calls;
    BuildRecipe build;
    Limits build_limits;
    TaskFiles library;      // sources in reference/TASK/ to link against, with their headers
    const char *reference;  // the folder that holds the solution, or NULL
    const Variant *starter; // or NULL
    TaskFiles kit_library;  // sources in scaffolds/TASK/ that students link in its place
    TaskFiles kit_checkers; // checkers, and their headers, that students may have
    VEC(Variant) wrong;
    VEC(Run) runs;
    double max_score, extra_points;
} Task;

// The task lives in the arena. Any fault is an input error with file:line:column.
bool task_load(const Task **out, Arena *arena, const Course *course, const char *name,
               Error *error);
// "scaffolds/pool/task.yaml:7:11", for a name in any run's `require` or `forbid`.
const char *task_place_of_call(const Task *task, const char *name);

#endif
