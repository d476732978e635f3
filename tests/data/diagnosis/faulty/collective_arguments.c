// ranks: 2
// expect: runtime_error
// says: ^rank 0 broadcasts 3 MPI_INT, but rank 1 expects 8 MPI_INT
// says: rank 0's MPI_Gather expects 4 MPI_INT from each rank, but rank 1 sends 2 MPI_INT; the count is per rank
// says: rank 0 calls MPI_Allreduce with MPI_SUM, but rank 1 with MPI_MAX
// says: the output was right
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    int data[8] = {0}, all[16];
    MPI_Bcast(data, rank ? 8 : 3, MPI_INT, 0, WORLD);        // here
    MPI_Gather(data, 2, MPI_INT, all, 4, MPI_INT, 0, WORLD); // here
    MPI_Allreduce(&x, &y, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, WORLD); // here
    return finish();
}
