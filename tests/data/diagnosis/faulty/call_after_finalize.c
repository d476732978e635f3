// ranks: 2
// expect: runtime_error
// says: MPI_Barrier was called after MPI_Finalize
#include "suite.h"

int main(void) {
    start();
    finish();
    MPI_Barrier(WORLD); // here
    return 0;
}
