// ranks: 2
// expect: deadlock
// test: synchronous_sends: true
// says: only works thanks to buffering
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Send(&x, 1, MPI_INT, right, 0, WORLD); // here
    MPI_Recv(&y, 1, MPI_INT, right, 0, WORLD, IGNORE);
    return finish();
}
