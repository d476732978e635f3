// ranks: 2
// expect: passed
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    if (rank == 0)
        pause_for(0.8);
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    assert(y == left);
    return finish();
}
