// Makes a student's kit: all of a task that is no secret.
#ifndef KIT_KIT_H
#define KIT_KIT_H

#include "author/draft.h"
#include "base/json.h"
#include "model/grade.h"
#include "plan/plan.h"

// A visible test whose points the kit cannot award.
typedef struct {
    const char *test, *reason;
    double points;
    bool runs; // it is in the kit, which can find faults in it but cannot pass it
    bool extra;
} Gap;

typedef struct {
    Draft draft;
    const Task *task;
    const char *server; // the address of the course's site, or NULL
    Plan *plan;         // of its visible tests
    TaskFiles solution; // the reference's files, which must not get out
    VEC(Gap) gaps;
    size_t tests, recorded_tests;
    double hidden_points, hidden_extra_points, rubric_points;
} StudentKit;

typedef struct {
    bool github, gitlab;
} Workflows;

// Runs the generators and the reference where a visible test needs them. The kit lives in the
// runner's arena.
bool kit_make(StudentKit *out, Runner *runner, const Task *task, Workflows workflows, Error *error);
// Loads the kit in a temporary folder, and tests the reference there as a student would their
// answer. Without a reference, the grade has no runs. It lives in the runner's arena.
bool kit_try(Grade *out, const StudentKit *kit, Runner *runner, Error *error);

// Fails unless a kit may be written to this folder or archive.
bool kit_check_target(Arena *arena, const Task *task, const char *target, Error *error);
// Takes the place of an older kit there, but changes no file that somebody else wrote or edited.
bool kit_write(StudentKit *kit, const char *target, Error *error);

// Private to this module.

// tests.yaml and its files.
bool kit_add_tests(StudentKit *kit, Runner *runner, Error *error);
// The name of a file of PART/TASK/ in the kit.
const char *kit_place(const StudentKit *kit, const char *part, const char *name);
// The record of the kit in that folder. A damaged one is an input error.
bool kit_read_record(json_t **out, const char *folder, Error *error);
// "2 of 10 points"
const char *kit_gap_points(const StudentKit *kit, const Gap *gap);

#endif
