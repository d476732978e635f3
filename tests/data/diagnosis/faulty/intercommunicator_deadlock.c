// ranks: 2
// expect: deadlock
// says: each wait for the other to send first
#include "suite.h"

int main(void) {
    start();
    MPI_Comm between;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, right, 0, &between);
    MPI_Recv(&x, 1, MPI_INT, 0, 0, between, IGNORE); // here
    return finish();
}
