// ranks: 1
// expect: runtime_error
// says: MPI_Comm_rank was called before MPI_Init
#include "suite.h"

int main(void) {
    MPI_Comm_rank(WORLD, &rank); // here
    start();
    return finish();
}
