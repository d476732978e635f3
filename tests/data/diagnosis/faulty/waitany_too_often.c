// ranks: 3
// expect: deadlock
// says: MPI_Waitany for MPI_Irecv from rank 2, tag 0
#include "suite.h"

int main(void) {
    start();
    MPI_Request requests[2];
    int cells[2];
    if (rank == 1)
        MPI_Send(&x, 1, MPI_INT, 0, 0, WORLD);
    for (int i = 0; rank == 0 && i < 2; i++)
        MPI_Irecv(&cells[i], 1, MPI_INT, i + 1, 0, WORLD, &requests[i]);
    for (int i = 0; rank == 0 && i < 2; i++)
        MPI_Waitany(2, requests, &x, IGNORE); // here
    return finish();
}
