// ranks: 2
// expect: deadlock
// test: sanitize: true
// says: each wait for the other to send first
#include "suite.h"

int main(void) {
    start();
    MPI_Recv(&x, 1, MPI_INT, right, 0, WORLD, IGNORE); // here
    return finish();
}
