// ranks: 2
// expect: runtime_error
// says: MPI_Put failed: MPI_ERR_RANK
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Win window;
    int *cell;
    MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, WORLD, &cell, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, rank + 1, 0, 1, MPI_INT, window); // here
    MPI_Win_fence(0, window);
    return finish();
}
