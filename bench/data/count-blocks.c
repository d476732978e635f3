// Stands in for libpargrade-count.so, which works only under the grader. Requests, sectors and
// wavefronts do not depend on the lengths of basic blocks, so here each is 1.
#include "count/count.h"

static CountTally *current;

void __sanitizer_cov_trace_pc(void) {
    if (!current)
        return;
    current->work++;
    if (current->follow)
        current->follow(__builtin_return_address(0), 1);
}

CountTally *pargrade_count_into(CountTally *tally) {
    CountTally *former = current;
    current = tally;
    return former;
}

bool pargrade_count_in_students_code(void) { return true; }
void pargrade_count_launch(const CountLaunch *launch) {}
void pargrade_count_advise(const char *kind, const char *text, unsigned weight, const void *place) {}
