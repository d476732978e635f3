// ranks: 256
// expect: passed
// also: slow
// test: timeout: 300s
// test: memory: 6GiB
#include "suite.h"

int main(void) {
    start();
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    assert(y == left);
    return finish();
}
