// ranks: 4
// expect: deadlock
// says: ranks 1 and 3 each wait for the other to send first
// says: MPI_Recv from rank 3 \(1 in its communicator\), tag 0
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Comm half;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    if (rank % 2)
        MPI_Recv(&x, 1, MPI_INT, 1 - rank / 2, 0, half, IGNORE); // here
    MPI_Barrier(half);
    return finish();
}
