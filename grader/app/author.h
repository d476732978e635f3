// Makes a course and its tasks, checks them, and hands them out.
#ifndef APP_AUTHOR_H
#define APP_AUTHOR_H

#include "app/caller.h"
#include "model/grade.h"

// What was written into a course. Nothing is ever overwritten.
typedef struct {
    const char *root, *task; // `task` is NULL for a new course
    Strings files;           // sorted; an empty folder ends in "/"
    Strings notes;           // what the author should know
} Created;

// With `timezone` NULL the course has this machine's.
bool app_init(Created *out, Caller *caller, const char *folder, const char *timezone, Error *error);

// At most one of `template`, `bundled` and `solution` is given; the rest goes with the solution.
typedef struct {
    const char *task, *template, *bundled, *solution;
    Strings ranks, threads; // each is a list such as "2,4"
    const char *input, *arguments;
    RunOptions run;
} NewOptions;

bool app_new_task(Created *out, Caller *caller, const NewOptions *options, Error *error);

typedef struct {
    const char *task, *page; // the text of an assignment's page in SAUCE
    const char *language;    // or NULL
    Strings ranks, threads;
} ImportOptions;

bool app_import_task(Created *out, Caller *caller, const ImportOptions *options, Error *error);

typedef enum {
    EXPECTED_MATCHES,
    EXPECTED_NEW,
    EXPECTED_DIFFERS,
    EXPECTED_SKIPPED,
    EXPECTED_REFUSED
} ExpectedState;

// An expected table or text, set against what the reference prints.
typedef struct {
    const char *name, *path;
    ExpectedState state;
    bool emulated;
    const char *changes; // NULL unless it is to be written
    Strings warnings;
    Bytes content;
} ExpectedFile;

typedef struct {
    VEC(ExpectedFile) files;
    size_t to_write;
    Strings skipped;       // each run that this machine cannot do, and why
    const char *objection; // why nothing may be written, or NULL
} Recorded;

typedef struct {
    const char *task;
    Strings only; // these tests' files; none for all
    RunOptions run;
} RecordOptions;

// Runs the reference, and writes nothing yet.
bool app_record(Recorded *out, Caller *caller, const RecordOptions *options, Error *error);
bool app_write_recorded(const Recorded *recorded, Error *error);

typedef enum {
    VERIFIED_HELD,
    VERIFIED_FAILED,
    VERIFIED_SKIPPED,
    VERIFIED_ERROR,
    VERIFIED_COUNT
} VerifiedState;

// How one of a task's own hand-ins fared.
typedef struct {
    const char *name; // "pool: wrong/off-by-one.c"
    size_t widest_name;
    VerifiedState state;
    const char *text;
    const Result *result;
    bool needs_detail; // its failures say what is wrong
} Verified;

typedef struct {
    Strings tasks; // none for all
    bool allow_skipped;
    RunOptions run;
    void (*show)(const Verified *verified, void *context); // for each, in the tasks' order
    void *context;
} VerifyOptions;

typedef struct {
    size_t tasks, tally[VERIFIED_COUNT];
    Ending ending;
} Verification;

bool app_verify(Verification *out, Caller *caller, const VerifyOptions *options, Error *error);

typedef struct {
    const char *task, *target; // a folder or an archive
    bool for_github, for_gitlab;
    RunOptions run;
} KitOptions;

typedef struct {
    Ending ending;
    Result reference;    // in the kit, which is written only if that ended well
    const char *summary; // of what was written
} KitOutcome;

bool app_make_kit(KitOutcome *out, Caller *caller, const KitOptions *options, Error *error);
// For Gradescope, where it must be given `*points`.
bool app_make_autograder(double *points, Caller *caller, const char *task, const char *zip,
                         Error *error);

#endif
