// ranks: 2
// expect: timeout
// test: timeout: 2s
// says: outside MPI, after MPI_Comm_size
// also: slow
#include "suite.h"

int main(void) {
    start();
    for (volatile int stuck = rank; stuck;) {} // here
    return finish();
}
