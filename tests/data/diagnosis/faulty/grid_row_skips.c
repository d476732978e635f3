// ranks: 4
// expect: deadlock
// says: rank 2 waits in MPI_Allreduce, which rank 3 skipped
#include "suite.h"

int main(void) {
    start();
    MPI_Comm grid, row;
    MPI_Cart_create(WORLD, 2, (int[]){2, 2}, (int[]){0, 0}, 0, &grid);
    MPI_Cart_sub(grid, (int[]){0, 1}, &row);
    if (rank != 3)
        MPI_Allreduce(&x, &y, 1, MPI_INT, MPI_SUM, row); // here
    return finish();
}
