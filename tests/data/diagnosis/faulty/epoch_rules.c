// ranks: 2
// expect: runtime_error
// says: MPI_Put and rank 1's MPI_Get reach the same bytes of rank 0's window
// says: MPI_Put has 1 MPI_INT at the origin, but 1 MPI_FLOAT at the target
// says: MPI_Win_free is called while an access is still pending
#include "suite.h"

int main(void) {
    start();
    MPI_Win window;
    MPI_Win_create(&x, sizeof x, sizeof x, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    if (rank == 0)
        MPI_Put(&y, 1, MPI_INT, 0, 0, 1, MPI_INT, window); // here
    else
        MPI_Get(&y, 1, MPI_INT, 0, 0, 1, MPI_INT, window); // here
    MPI_Win_fence(0, window);
    MPI_Put(&y, 1, MPI_INT, rank, 0, 1, MPI_FLOAT, window); // here
    MPI_Win_free(&window); // here
    return finish();
}
