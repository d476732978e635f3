// Grades one hand-in as `grade` would, and records nothing.
#ifndef APP_TEST_H
#define APP_TEST_H

#include "app/caller.h"
#include "model/grade.h"

// An empty list chooses all. Counts may be lists such as "2,4", and parameters are "NAME=VALUE".
typedef struct {
    Strings tests, ranks, threads, gpus, params;
    bool visible_only;
} RunFilter;

typedef struct {
    const char *label, *command;
    const char *gdb; // or NULL
} DebugRun;

// The commands that build and run a kept hand-in without a sandbox.
typedef struct {
    const char *source, *build;
    const char *gdb_build; // or NULL
    VEC(DebugRun) runs;
} DebugBuild;

typedef VEC(DebugBuild) DebugBuilds;

typedef struct {
    Grade grade;
    DebugBuilds kept;
    Ending ending;
} Tested;

typedef struct {
    const char *task, *hand_in; // in a kit, either may be NULL
    const char *pick;           // the folder or file in it that is the answer, or NULL
    RunFilter filter;
    bool show_output, keep, allow_skipped;
    Audience audience;
    RunOptions run;
} TestOptions;

bool app_test(Tested *out, Caller *caller, const TestOptions *options, Error *error);

typedef struct {
    void (*begin)(void *context);
    void (*show)(const Tested *tested, void *context);
    void *context;
} TestSink;

// Tests again whenever the hand-in is saved, until it is interrupted.
bool app_test_on_save(Caller *caller, const TestOptions *options, const TestSink *sink,
                      Error *error);
// What a platform is told when testing has failed: without a result it would record a zero.
Grade app_grade_for_fault(Arena *arena, const char *name);

typedef struct {
    const char *task, *student;
    bool show_output;
    Audience audience;
    RunOptions run;
} ReplayOptions;

// "wrong answer (0)"
typedef struct {
    const char *label, *recorded, *now;
} RunChange;

typedef struct {
    Grade grade;
    VEC(RunChange) changes;
    Ending ending; // a failure if it differs from the record
} Replayed;

static inline const char *replay_conclusion(Ending ending) {
    return (const char *const[]){
        "Every run ended as recorded.",
        "This differs from the record, which still stands; `pargrade adjust` changes a score.",
        "Some runs could not be judged here, so the record is not confirmed."}[ending];
}

// Builds and runs a stored hand-in afresh, with the task as it was then. It changes no grade.
bool app_replay(Replayed *out, Caller *caller, const ReplayOptions *options, Error *error);

#endif
