// ranks: 2
// expect: runtime_error
// says: rank 0's MPI_Put and rank 1's own read reach the same bytes
// also: slow
#include "suite.h"

int main(void) {
    start();
    MPI_Win window;
    MPI_Win_create(&y, sizeof y, sizeof y, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    if (rank == 0)
        MPI_Put(&size, 1, MPI_INT, 1, 0, 1, MPI_INT, window); // here
    MPI_Barrier(WORLD);
    if (rank == 1)
        fprintf(stderr, "%d\n", y); // here
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    return finish();
}
