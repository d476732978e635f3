// ranks: 3
// expect: deadlock
// says: ranks 1 and 2 wait in MPI_Comm_split, which rank 0 skipped
#include "suite.h"

int main(void) {
    start();
    MPI_Comm workers;
    if (rank > 0)
        MPI_Comm_split(WORLD, 1, rank, &workers); // here
    return finish();
}
