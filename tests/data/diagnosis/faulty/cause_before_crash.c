// ranks: 2
// expect: runtime_error
// says: ^rank 0 sent 1 MPI_INT, but rank 1 receives it as MPI_FLOAT(.|\n)*assertion failed
#include "suite.h"

int main(void) {
    start();
    float real;
    if (rank == 0) {
        MPI_Send(&size, 1, MPI_INT, 1, 0, WORLD); // here
    } else {
        MPI_Recv(&real, 1, MPI_FLOAT, 0, 0, WORLD, IGNORE); // here
        assert(real == 2);
    }
    return finish();
}
