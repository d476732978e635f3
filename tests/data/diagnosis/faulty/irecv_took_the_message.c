// ranks: 2
// expect: deadlock
// says: rank 1 waits for a message from rank 0, which has already finished
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    if (rank == 0) {
        MPI_Send(&x, 1, MPI_INT, 1, 0, WORLD);
    } else {
        MPI_Irecv(&x, 1, MPI_INT, 0, 0, WORLD, &request);
        MPI_Recv(&y, 1, MPI_INT, 0, 0, WORLD, IGNORE); // here
    }
    return finish();
}
