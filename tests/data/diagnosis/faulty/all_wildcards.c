// ranks: 3
// expect: deadlock
// says: every rank waits for a message from any rank
#include "suite.h"

int main(void) {
    start();
    MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE); // here
    return finish();
}
