// ranks: 2
// expect: runtime_error
// says: rank 0 called MPI_Bcast, which rank 1 never called
#include "suite.h"

int main(void) {
    start();
    if (rank == 0)
        MPI_Bcast(&x, 1, MPI_INT, 0, WORLD); // here
    return finish();
}
