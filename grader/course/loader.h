// The steps of loading one task, and what they share. Private to this module.
#ifndef COURSE_LOADER_H
#define COURSE_LOADER_H

#include "course/folder.h"

// An expected file is read once, however many runs name it.
typedef struct {
    const char *path;
    bool decoded;
    Bytes bytes;
    const Node *checked_for; // the expectation that it was last found valid for
} LoadedFile;

typedef struct {
    Arena *arena;
    Task *task;
    Folder scaffold, testcases, reference;
    VEC(LoadedFile) loaded;
    size_t spelled_out; // roughly the bytes that the runs take so far
} Loader;

// task.c
bool check_task_name(const Folder *root, const Course *course, const char *name, Error *error);
// sources.c: what is handed in, what is supplied, and how they are built.
bool load_sources(Loader *loader, const Node *root, Error *error);
// variants.c: the reference, the starter and the wrong variants.
bool load_variants(Loader *loader, const Node *root, Error *error);
bool check_has_reference(const Loader *loader, const Node *node, Error *error);
// kit.c: what stands in for secrets in a student's kit.
bool load_kit_files(Loader *loader, const Node *root, Error *error);
// tests.c: every run, each starting from the task's `settings`.
bool load_tests(Loader *loader, const Run *settings, Error *error);
// goals.c: the same for all runs of a test.
bool load_traffic(Run *run, Loader *loader, const Node *node, Error *error);
bool load_speed(Run *run, Loader *loader, const Node *node, Error *error);

// The rest differ from run to run, by their placeholders.

typedef struct {
    Loader *loader;
    const Run *run;
    int rank; // what {rank} stands for, or ALL_RANKS
} Scope;

// placeholders.c
typedef enum { FILL_NAME, FILL_ARGUMENT, FILL_PATTERN } FillMode;
bool is_identifier(const char *text);
bool is_built_in_placeholder(const char *name);
bool fill(const char **out, const Scope *scope, const Node *node, FillMode mode, Error *error);
bool fill_arguments(Strings *out, const Scope *scope, const Node *node, Error *error);
// Finds the file in testcases/TASK/ that the node names.
bool fill_file(TaskFile *out, const Scope *scope, const Node *node, Error *error);
// Counts memory against the bound on a task's size.
bool charge(Loader *loader, const Node *node, size_t bytes, Error *error);

// inputs.c: arguments, standard input, files, the generator and the serial program.
bool load_inputs(Run *run, Loader *loader, const Node *test, Error *error);
// `default_argument` may be NULL.
bool load_program(const TaskProgram **out, const Scope *scope, const Node *node,
                  const char *default_argument, Error *error);
// plots.c, after the expectations
bool load_plots(Run *run, Loader *loader, const Node *list, Error *error);
// expect.c
bool load_expectations(Run *run, Loader *loader, const Node *list, Error *error);

#endif
