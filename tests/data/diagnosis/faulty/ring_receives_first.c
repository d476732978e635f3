// ranks: 5
// expect: deadlock
// says: ranks 0-4 wait in a cycle, each for another to send first
#include "suite.h"

int main(void) {
    start();
    MPI_Recv(&x, 1, MPI_INT, left, 3, WORLD, IGNORE); // here
    MPI_Send(&x, 1, MPI_INT, right, 3, WORLD);
    return finish();
}
