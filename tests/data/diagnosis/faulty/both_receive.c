// ranks: 2
// expect: deadlock
// says: ranks 0 and 1 each wait for the other to send first
// says: MPI_Recv from rank 1, tag 0
// says: MPI_Recv from rank 0, tag 0
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Recv(&x, 1, MPI_INT, right, 0, WORLD, IGNORE); // here
    MPI_Send(&x, 1, MPI_INT, right, 0, WORLD);
    return finish();
}
