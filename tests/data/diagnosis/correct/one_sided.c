// ranks: 2
// expect: passed
#include "suite.h"

int main(void) {
    start();
    MPI_Win window;
    int *cell;
    MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, WORLD, &cell, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, right, 0, 1, MPI_INT, window);
    pause_for(0.4 * rank);
    MPI_Win_fence(0, window);
    assert(*cell == left);
    MPI_Win_free(&window);
    return finish();
}
