// ranks: 2
// expect: runtime_error
// says: ranks 0 and 1 give MPI_Cart_create different dimensions
// says: MPI_Waitall needs 2 statuses, but their array \(status\) has room for at most 1
// says: MPI_Allgatherv needs 2 displacements
// says: MPI_Bsend sends 4 bytes, but MPI_Buffer_attach has given it only 0
#include "suite.h"

int main(void) {
    start();
    MPI_Comm grid;
    MPI_Status *status = malloc(sizeof *status + 20);
    MPI_Request both[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    int sizes[] = {1 + rank, 2 - rank}, zeros[2] = {0}, *places = calloc(1, sizeof *places);
    MPI_Cart_create(WORLD, 2, sizes, zeros, 0, &grid); // here
    MPI_Allgatherv(&x, 0, MPI_INT, &y, zeros, places, MPI_INT, WORLD); // here
    if (rank == 0)
        MPI_Bsend(&x, 1, MPI_INT, 1, 0, WORLD); // here
    else
        MPI_Recv(&y, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    MPI_Waitall(2, both, status); // here
    return finish();
}
