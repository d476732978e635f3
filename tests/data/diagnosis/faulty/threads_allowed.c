// ranks: 2
// expect: runtime_error
// says: rank 0 sent 1 MPI_INT, but rank 1 receives it as MPI_FLOAT
#include "suite.h"

int main(void) {
    float real;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &x);
    look_around();
    if (rank == 0)
        MPI_Send(&x, 1, MPI_INT, 1, 0, WORLD); // here
    else
        MPI_Recv(&real, 1, MPI_FLOAT, 0, 0, WORLD, IGNORE); // here
    return finish();
}
