// ranks: 4
// expect: passed
#include "suite.h"

int main(void) {
    start();
    for (int step = 0; step < 200; step++) {
        MPI_Comm half;
        MPI_Request request;
        MPI_Comm_split(WORLD, (rank + step) / 2 % 2, -rank, &half);
        MPI_Comm_rank(half, &x);
        MPI_Irecv(&y, 1, MPI_INT, MPI_ANY_SOURCE, 0, half, &request);
        MPI_Send(&x, 1, MPI_INT, 1 - x, 0, half);
        MPI_Comm_free(&half);
        MPI_Wait(&request, IGNORE);
        assert(y == 1 - x);
    }
    return finish();
}
