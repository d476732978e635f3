// ranks: 3
// expect: flaky
// test: repeat: 24
// also: slow
#include "suite.h"

int main(void) {
    start();
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    for (int i = 0; rank == 0 && i < 2; i++)
        MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
    if (x == 1)
        return MPI_Finalize();
    return finish();
}
