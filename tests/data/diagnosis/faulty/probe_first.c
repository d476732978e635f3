// ranks: 2
// expect: deadlock
// says: MPI_Probe from rank 1, tag 2
// says: each wait for the other to send first
#include "suite.h"

int main(void) {
    start();
    MPI_Probe(right, 2, WORLD, IGNORE); // here
    MPI_Send(&x, 1, MPI_INT, right, 2, WORLD);
    return finish();
}
