// What `test` prints. Private to this folder.
#ifndef CLI_TEST_OUTPUT_H
#define CLI_TEST_OUTPUT_H

#include "app/test.h"
#include "reports/export.h"

typedef struct {
    const ExportFormat *platform; // or NULL
    bool json;
    bool keeps, repeats; // --keep, --watch
} TestOutput;

void write_tested(const TestOutput *output, const Tested *tested);

#endif
