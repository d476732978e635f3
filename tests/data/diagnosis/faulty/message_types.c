// ranks: 2
// expect: runtime_error
// says: rank 0 sent 1 MPI_INT, but rank 1 receives it as MPI_DOUBLE
// says: rank 0 sent 2 x \{1 MPI_DOUBLE, 1 MPI_INT\}, but rank 1 receives it as MPI_DOUBLE
// says: rank 0 sent 4 MPI_INT \(16 bytes\), but the buffer of rank 1's MPI_Recv has room for at most 12 bytes
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    double reals[4];
    struct { double value; int place; } pairs[2] = {{0}};
    int four[4] = {0}, *three = malloc(3 * sizeof(int));
    if (rank == 0) {
        MPI_Send(&x, 1, MPI_INT, 1, 0, WORLD);           // here
        MPI_Send(pairs, 2, MPI_DOUBLE_INT, 1, 1, WORLD); // here
        MPI_Send(four, 4, MPI_INT, 1, 2, WORLD);         // here
    } else {
        MPI_Recv(reals, 4, MPI_DOUBLE, MPI_ANY_SOURCE, 1, WORLD, IGNORE); // here
        MPI_Recv(reals, 1, MPI_DOUBLE, 0, MPI_ANY_TAG, WORLD, IGNORE);    // here
        MPI_Recv(three, 4, MPI_INT, 0, 2, WORLD, IGNORE);                 // here
    }
    return finish();
}
