// ranks: 2
// expect: passed
// says: this communicator is never freed
// says: this group is never freed
// says: this operation is never freed
// says: this request is never freed
// says: the request of a pending receive is freed
// also: openmpi5
#include "suite.h"

static void keep(void *in, void *out, int *count, MPI_Datatype *type) {}

int main(void) {
    start();
    MPI_Comm half;
    MPI_Group all;
    MPI_Op op;
    MPI_Request requests[2];
    MPI_Comm_split(WORLD, rank % 2, 0, &half); // here
    MPI_Comm_group(WORLD, &all); // here
    MPI_Op_create(keep, 1, &op); // here
    MPI_Send_init(&x, 1, MPI_INT, right, 0, WORLD, &requests[0]); // here
    MPI_Irecv(&y, 1, MPI_INT, left, 1, WORLD, &requests[1]);
    MPI_Request_free(&requests[1]); // here
    MPI_Ssend(&x, 1, MPI_INT, right, 1, WORLD);
    return finish();
}
