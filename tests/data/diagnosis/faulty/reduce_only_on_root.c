// ranks: 3
// expect: deadlock
// says: rank 0 waits in MPI_Reduce, which ranks 1 and 2 skipped
#include "suite.h"

int main(void) {
    start();
    if (rank == 0)
        MPI_Reduce(&x, &y, 1, MPI_INT, MPI_SUM, 0, WORLD); // here
    return finish();
}
