// ranks: 2
// expect: runtime_error
// says: MPI_Barrier failed: MPI_ERR_COMM
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Comm some;
    MPI_Comm_split(WORLD, rank ? 0 : MPI_UNDEFINED, 0, &some);
    MPI_Barrier(some); // here
    return finish();
}
