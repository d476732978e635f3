// ranks: 1
// expect: runtime_error
// says: ^rank 0 at answer.c:\d+: halo is read while the MPI_Irecv into it is pending
#include "suite.h"

int main(void) {
    start();
    int halo = 0, one = 1;
    MPI_Request request;
    MPI_Irecv(&halo, 1, MPI_INT, 0, 0, WORLD, &request);
    rank += !halo; // here
    MPI_Send(&one, 1, MPI_INT, 0, 0, WORLD);
    MPI_Wait(&request, IGNORE);
    return finish();
}
