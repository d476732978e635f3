// A task fitted to this machine: what is the same for every hand-in, worked out once.
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "execute/build.h"
#include "execute/part.h"
#include "execute/task_program.h"
#include "judge/disguise.h"
#include "schedule/runner.h"

// A toolchain with one set of features, and what is built for it once.
typedef struct {
    const Toolchain *toolchain;
    const Toolchain *plain; // the same without its short cuts, if it launches with any; else NULL
    VEC(PartOrder) parts;
    Spliced empty_program;
} Tools;

// A generator, a checker or a serial program.
typedef struct {
    const Tools *tools; // NULL for a script
    Spliced tree;
    Helper helper; // complete for a script; else it lacks its artifact
} HelperPlan;

typedef struct RunPlan {
    const Run *run;
    const Tools *tools;
    const Tools *unchecked; // for an emulated run that is too long under its checks; else NULL
    const char *skipped;    // why this machine cannot do the run; else NULL
    const char *untimed;    // why it cannot time it; else NULL
    bool out_of_order;      // it is skipped for a fault of the machine, not for a lack
    bool emulated, shared_gpu;
    int real_gpus;
    Limits limits;
    RunInput input; // but for what a generator adds
    Strings wanted_files;
    const HelperPlan *generator, *serial;
    const HelperPlan **checkers;   // by expectation; NULL where it has none
    VEC(struct RunPlan) audits;    // the same run under checks, if it is on a card; the best first
    const struct RunPlan *counted; // the same run with its work counted, if that can be done
    const struct RunPlan *unit;    // for weak scaling: one share of the input, counted or plain
    bool is_widest;                // of its test's runs, the last with the most ranks and threads
} RunPlan;

// What is known so far of the reference in one run, so that the store is asked once.
typedef struct {
    Yardstick figures;
    bool has_signs, has_count;
} Yardsticks;

typedef enum { MAIN_ELSEWHERE, MAIN_IN_HEAD, MAIN_IN_FOOT } MainPlace;

// The outcome of a job that all hand-ins share, remembered so that the store is asked once.
typedef struct {
    Digest key;
    Artifact artifact;
    const char *fault;
} Product;

typedef struct {
    Runner *runner;
    const Task *task;
    RunPlan *runs;          // as many as the task's
    Yardsticks *yardsticks; // likewise
    MainPlace main_place;   // MAIN_ELSEWHERE if there is no foot
    VEC(const Tools *) tool_sets;
    Strings looked_for;       // in the student's source, for require and forbid
    const Spliced *library;   // or NULL
    const Spliced *reference; // or NULL
    const Spliced *starter;   // or NULL
    Spliced no_answer;
    VEC(Product) products;
} Plan;

// The plan lives in the runner's arena. A bad toolchain file is an input error.
bool plan_make(Plan **out, Runner *runner, const Task *task, Error *error);

// Adds to the run's limits what is not the program's own doing: sanitizers, drivers, emulation.
void plan_widen_limits(RunPlan *out, const Task *task);
// Why a run on several nodes is skipped.
const char *plan_needs_nodes(Arena *arena, const Course *course, int nodes);

// Doubles a limit until what the task itself needs takes at most half of it.
void plan_make_room(size_t *limit, size_t needed);
size_t plan_size_of_files(const TaskFiles *files);

// Splices one of the task's own hand-ins: the reference's folder, the starter, a wrong variant.
bool plan_splice_own(Spliced *out, Arena *arena, const Plan *plan, const char *path, Error *error);

#endif
