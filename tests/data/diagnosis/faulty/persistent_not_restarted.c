// ranks: 2
// expect: deadlock
// says: MPI_Waitsome for MPI_Recv_init from rank 0, tag 4
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    int ended, index;
    if (rank == 0)
        MPI_Send_init(&x, 1, MPI_INT, 1, 4, WORLD, &request);
    else
        MPI_Recv_init(&x, 1, MPI_INT, 0, 4, WORLD, &request);
    for (int step = 0; step < 3; step++) {
        if (rank == 1 || step == 0)
            MPI_Start(&request);
        MPI_Waitsome(1, &request, &ended, &index, MPI_STATUSES_IGNORE); // here
    }
    return finish();
}
