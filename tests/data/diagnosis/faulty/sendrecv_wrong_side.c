// ranks: 3
// expect: deadlock
// says: MPI_Sendrecv to rank 1, tag 0 and from rank 1, tag 0
// says: wait in a cycle
#include "suite.h"

int main(void) {
    start();
    MPI_Sendrecv(&x, 1, MPI_INT, right, 0, &y, 1, MPI_INT, right, 0, WORLD, IGNORE); // here
    return finish();
}
