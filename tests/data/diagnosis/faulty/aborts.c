// ranks: 3
// expect: runtime_error
// says: rank 2
// says: MPI_Abort was called with code 9
#include "suite.h"

int main(void) {
    start();
    if (rank == 2)
        MPI_Abort(WORLD, 9); // here
    MPI_Barrier(WORLD);
    return finish();
}
