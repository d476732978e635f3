// Runs a task's reference to learn what its expected tables and texts should be. Writes nothing.
#ifndef TRIAL_RECORDING_H
#define TRIAL_RECORDING_H

#include "plan/plan.h"

typedef enum {
    RECORDED_SAME,    // the file holds for all that the reference printed
    RECORDED_NEW,     // there is no such file yet
    RECORDED_CHANGED, // it does not hold
    RECORDED_SKIPPED, // this machine can do none of its runs
    RECORDED_REFUSED, // no content would be right
} RecordedState;

// What one run printed for one expectation.
typedef struct {
    const RunPlan *run;
    const Expectation *expectation;
    int pass;
    Bytes output;
} Take;

typedef struct {
    const char *name; // in testcases/TASK/
    const char *path; // with links resolved, if it exists
    RecordedState state;
    bool is_table, emulated;
    Bytes before, after;
    const char *refusal; // safe to show
    Strings warnings;    // about writing it
    VEC(Take) takes;
} RecordedFile;

typedef struct {
    VEC(RecordedFile) files;
    Strings failures; // the first run that the reference fails, and how; no file is then judged
    Strings skipped;  // each run that this machine cannot do, and why
} Recording;

// For the files that the tests in `only` name (empty: all tests). Each run that names one of them
// is made twice. The recording lives in the runner's arena.
bool recording_make(Recording *out, Plan *plan, const Strings *only, Error *error);
size_t recording_count(const Recording *recording, RecordedState state);
// Why nothing may be written, or NULL.
const char *recording_objection(Arena *arena, const Recording *recording);

// Private to this folder: sets the state and the content of a file, from its takes.
void recorded_file_decide(RecordedFile *file, Arena *arena, const Task *task);

#endif
