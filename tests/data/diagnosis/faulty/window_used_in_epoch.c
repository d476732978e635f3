// ranks: 2
// expect: runtime_error
// says: rank 0's MPI_Get and rank 1's own write reach the same bytes
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    int *cells;
    MPI_Win window;
    MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cells, &window);
    MPI_Win_fence(0, window);
    if (rank == 0)
        MPI_Get(&y, 1, MPI_INT, 1, 3, 1, MPI_INT, window); // here
    else
        cells[3] = 7; // here
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    return finish();
}
