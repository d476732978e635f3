// ranks: 2
// expect: passed
// says: rank 0 calls MPI_Bcast with root 0, but rank 1 with root 1
// test: mpi_errors: note
#include "suite.h"

int main(void) {
    start();
    MPI_Bcast(&x, 1, MPI_INT, rank, WORLD); // here
    return finish();
}
