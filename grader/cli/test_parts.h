// The parts of `test`. Private to this folder.
#ifndef CLI_TEST_PARTS_H
#define CLI_TEST_PARTS_H

#include "cli/common.h"
#include "trial/keeping.h"

extern const Option option_test_only, option_test_visible, option_test_ranks, option_test_threads,
    option_test_gpus, option_test_param;

// What is tested.
typedef struct {
    const Task *task;
    const char *location;
    const char *kit; // the folder of the kit that the task is from, or NULL
    json_t *record;  // that kit's
    const bool *selected;
} Subject;

// From the operands and the options that choose runs; in a kit the operands may be left out.
bool subject_find(Subject *out, Call *call, Error *error);
void subject_dispose(Subject *subject);

// "not tested: 4 of 10 points are hidden, 2 are skipped"; nothing if all were tested.
void write_untested(const json_t *result);
void write_kept(FILE *stream, const KeptBuilds *builds);
json_t *describe_kept(const KeptBuilds *builds);

#endif
