// ranks: 2
// expect: passed
// says: MPI_Isend to rank 1, tag 13 was never completed; a later call overwrote its request
// says: MPI_Recv may write 256 bytes \(64 MPI_INT\), but the buffer \(row\) has room for at most 32
// says: rank 0 sent 1 MPI_INT, but rank 1 receives it as MPI_UNSIGNED
// says: MPI_Irecv from rank 0, tag 99 was never completed
// says: this datatype is never freed
// says: is told MPI_CHAR, but &point.x points to double
// says: &point points to a struct
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    MPI_Datatype pair;
    struct { double x, y; } point = {0, 0};
    int row[8];
    unsigned number;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair); // here
    MPI_Bcast(&point.x, sizeof(double), MPI_CHAR, 0, WORLD);
    MPI_Bcast(&point, 2, MPI_DOUBLE, 0, WORLD);
    if (rank == 0) {
        MPI_Isend(&x, 1, MPI_INT, 1, 13, WORLD, &request); // here
        MPI_Isend(&y, 1, MPI_INT, 1, 17, WORLD, &request);
        MPI_Wait(&request, IGNORE);
    } else {
        MPI_Recv(row, 64, MPI_INT, 0, 13, WORLD, IGNORE); // here
        MPI_Recv(&number, 1, MPI_UNSIGNED, 0, 17, WORLD, IGNORE);
        MPI_Irecv(&x, 1, MPI_INT, 0, 99, WORLD, &request); // here
    }
    return finish();
}
