// ranks: 4
// expect: deadlock
// says: ranks 0-2 wait in MPI_Barrier, which rank 3 skipped
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    if (rank != 3)
        MPI_Barrier(WORLD); // here
    return finish();
}
