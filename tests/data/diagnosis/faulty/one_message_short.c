// ranks: 2
// expect: deadlock
// says: rank 1 waits for a message from rank 0, which has already finished
#include "suite.h"

int main(void) {
    start();
    for (int i = 0; i < 1000 + rank; i++)
        if (rank == 0)
            MPI_Send(&i, 1, MPI_INT, 1, i, WORLD);
        else
            MPI_Recv(&x, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD, IGNORE); // here
    return finish();
}
