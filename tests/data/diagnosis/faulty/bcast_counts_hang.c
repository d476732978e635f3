// ranks: 2
// expect: deadlock
// says: ^deadlock: rank 0 broadcasts 5000 MPI_INT, but rank 1 expects 0
#include "suite.h"

int main(void) {
    start();
    static int data[5000];
    MPI_Bcast(data, rank ? 0 : 5000, MPI_INT, 0, WORLD); // here
    return finish();
}
