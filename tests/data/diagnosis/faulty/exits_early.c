// ranks: 2
// expect: runtime_error
// says: rank 1
// says: exited with code 3
#include "suite.h"

int main(void) {
    start();
    if (rank == 1)
        exit(3); // here
    MPI_Barrier(WORLD);
    return finish();
}
