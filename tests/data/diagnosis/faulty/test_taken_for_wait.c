// ranks: 1
// expect: runtime_error
// says: x is read while the MPI_Irecv into it is pending
// also: slow
#include "suite.h"

int main(void) {
    start();
    int is_over;
    MPI_Request request;
    MPI_Irecv(&x, 1, MPI_INT, 0, 0, WORLD, &request);
    MPI_Test(&request, &is_over, IGNORE);
    y = x; // here
    MPI_Send(&y, 1, MPI_INT, 0, 0, WORLD);
    MPI_Wait(&request, IGNORE);
    return finish();
}
