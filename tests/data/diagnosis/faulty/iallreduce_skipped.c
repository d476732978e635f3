// ranks: 3
// expect: deadlock
// says: MPI_Wait for MPI_Iallreduce
// says: which rank 2 skipped
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    if (rank < 2) {
        MPI_Iallreduce(&x, &y, 1, MPI_INT, MPI_SUM, WORLD, &request);
        MPI_Wait(&request, IGNORE); // here
    }
    return finish();
}
