// ranks: 4
// expect: deadlock
// says: MPI_Recv from any rank, any tag
// says: all others that could send one have already finished
#include "suite.h"

int main(void) {
    start();
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, rank, WORLD);
    for (int i = 0; rank == 0 && i < size; i++)
        MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE); // here
    return finish();
}
