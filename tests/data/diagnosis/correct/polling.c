// ranks: 2
// expect: passed
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    MPI_Irecv(&y, 1, MPI_INT, left, 0, WORLD, &request);
    for (double end = MPI_Wtime() + 0.6; MPI_Wtime() < end && !x; pause_for(0.001))
        MPI_Test(&request, &x, IGNORE);
    MPI_Send(&rank, 1, MPI_INT, right, 0, WORLD);
    while (!x)
        MPI_Testall(1, &request, &x, MPI_STATUSES_IGNORE);
    assert(y == left);
    return finish();
}
