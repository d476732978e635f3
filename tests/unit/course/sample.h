// A small sample course in the scratch folder, whose files a test then replaces.
#ifndef TESTS_COURSE_SAMPLE_H
#define TESTS_COURSE_SAMPLE_H

#include "course/task.h"

#include "check.h"

#define COURSE_FILE "course.yaml"
#define TASK_FILE "scaffolds/sum/task.yaml"
#define TESTS_FILE "testcases/sum/tests.yaml"

#define PLAIN_TASK "language: c\nsubmit: answer.c\n"
#define MPI_TASK PLAIN_TASK "uses: [mpi]\n"
#define CUDA_TASK "language: cuda\nsubmit: answer.c\n"

// The task "sum", without a reference. NULL gives MPI_TASK, or one plain test.
void sample_write(Scratch *scratch, const char *task, const char *tests);
void sample_add_reference(Scratch *scratch);
bool sample_try_load(const Task **out, Scratch *scratch);
const Task *sample_load(Scratch *scratch) __attribute__((returns_nonnull));
// A path under the scratch folder, as the loader gives it.
const char *sample_path(Scratch *scratch, const char *name);

typedef struct {
    const char *text;
    const char *place; // "line:column"
    const char *cause; // a part of the message's first line
} Fault;

// The scratch error is an input error about `file` that is as `fault` says.
void assert_fault(Scratch *scratch, const char *file, const Fault *fault);
// Puts `prefix` and each fault's text in `file` in turn, and loads the task.
void assert_faults(Scratch *scratch, const char *file, const char *prefix, const Fault *faults,
                   size_t count);

// The list's items with | between them.
const char *joined(Scratch *scratch, const Strings *list);
const char *joined_names(Scratch *scratch, const TaskFiles *files);

#endif
