#include "cli/command.h"

#include <malloc.h>
#include <signal.h>

enum { KEPT_HEAP = 16 << 20 };

int main(int argc, char **argv) {
    // Inherited as "ignore", it would make every child's ending unknowable.
    signal(SIGCHLD, SIG_DFL);
    // Or the same pages go back to the system and are faulted in again for every student.
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP);
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP / 2);
    // Or every worker would merge the same freed chunks again, and copy each page that has one.
    mallopt(M_MXFAST, 0);
    return cli_run(argc, argv);
}
