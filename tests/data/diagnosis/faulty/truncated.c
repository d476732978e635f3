// ranks: 2
// expect: runtime_error
// says: ^rank 0 sent 4 MPI_INT \(16 bytes\), but rank 1's MPI_Recv takes at most 2 MPI_INT \(8 bytes\)
// says: MPI_Recv failed: MPI_ERR_TRUNCATE
#include "suite.h"

int main(void) {
    start();
    int cells[4] = {0};
    if (rank == 0)
        MPI_Send(cells, 4, MPI_INT, 1, 0, WORLD); // here
    else
        MPI_Recv(cells, 2, MPI_INT, 0, 0, WORLD, IGNORE); // here
    return finish();
}
