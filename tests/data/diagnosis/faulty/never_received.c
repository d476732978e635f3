// ranks: 2
// expect: passed
// says: 2 messages that MPI_Send sent to rank 1 with tag 6 were never received
#include "suite.h"

int main(void) {
    start();
    for (int i = 0; rank == 0 && i < 3; i++)
        MPI_Send(&x, 1, MPI_INT, 1, 6, WORLD); // here
    if (rank == 1)
        MPI_Recv(&x, 1, MPI_INT, 0, 6, WORLD, IGNORE);
    MPI_Barrier(WORLD);
    return finish();
}
