// ranks: 2
// expect: runtime_error
// says: rank 1
// says: MPI_Send failed: MPI_ERR_RANK: invalid rank
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Send(&x, 1, MPI_INT, rank + 1, 0, WORLD); // here
    return finish();
}
