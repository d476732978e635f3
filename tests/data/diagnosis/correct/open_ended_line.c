// ranks: 3
// expect: passed
#include "suite.h"

int main(void) {
    start();
    MPI_Comm line;
    MPI_Request request;
    int ends[2] = {-1, -1};
    MPI_Cart_create(WORLD, 1, &size, (int[]){0}, 0, &line);
    MPI_Cart_shift(line, 0, 1, &left, &right);
    MPI_Irecv(&y, 1, MPI_INT, left, 0, line, &request);
    MPI_Ssend(&rank, 1, MPI_INT, right, 0, line);
    MPI_Wait(&request, IGNORE);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, ends, 1, MPI_INT, line);
    assert(rank == 0 || (y == rank - 1 && ends[0] == y));
    return finish();
}
