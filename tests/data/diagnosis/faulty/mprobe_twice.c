// ranks: 2
// expect: deadlock
// says: MPI_Mprobe from rank 0, tag 0
#include "suite.h"

int main(void) {
    start();
    MPI_Message first, second;
    if (rank == 0) {
        MPI_Send(&x, 1, MPI_INT, 1, 0, WORLD);
    } else {
        MPI_Mprobe(0, 0, WORLD, &first, IGNORE);
        MPI_Mprobe(0, 0, WORLD, &second, IGNORE); // here
    }
    return finish();
}
