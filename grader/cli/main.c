#include "cli/command.h"

#include <signal.h>

int main(int argc, char **argv) {
    // Inherited as "ignore", it would make every child's ending unknowable.
    signal(SIGCHLD, SIG_DFL);
    return cli_run(argc, argv);
}
