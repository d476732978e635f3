// ranks: 2
// expect: deadlock
// says: rank 1 waits for a message with tag 7, but rank 0 sent it one with tag 5
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    if (rank == 0)
        MPI_Send(&x, 1, MPI_INT, 1, 5, WORLD); // here
    else
        MPI_Recv(&x, 1, MPI_INT, 0, 7, WORLD, IGNORE); // here
    return finish();
}
