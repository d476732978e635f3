// ranks: 2
// expect: deadlock
// says: rank 0 calls MPI_Bcast with root 1, but rank 1 with root 0
#include "suite.h"

int main(void) {
    start();
    MPI_Bcast(&x, 1, MPI_INT, right, WORLD); // here
    return finish();
}
