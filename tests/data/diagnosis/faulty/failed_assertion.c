// ranks: 2
// expect: runtime_error
// says: rank 1
// says: assertion.*rank == 0
#include "suite.h"

int main(void) {
    start();
    assert(rank == 0); // here
    MPI_Barrier(WORLD);
    return finish();
}
