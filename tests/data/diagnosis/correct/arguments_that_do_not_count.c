// ranks: 3
// expect: passed
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    int counts[3] = {0, 2, 1}, places[3] = {3, 1, 0}, mine[2] = {0}, one[1];
    int *all = rank ? one : calloc(3, sizeof *all), *grown = realloc(malloc(4), 3 * sizeof(int));
    MPI_Gatherv(mine, counts[rank], MPI_INT, all, rank ? NULL : counts, places, MPI_INT, 0, WORLD);
    MPI_Gather(rank ? &x : MPI_IN_PLACE, rank ? 1 : 9, MPI_INT, all, rank ? 99 : 1, MPI_INT, 0, WORLD);
    MPI_Scatter(all, rank ? 99 : 1, MPI_INT, rank ? &x : MPI_IN_PLACE, rank > 0, MPI_INT, 0, WORLD);
    MPI_Reduce(rank ? &x : MPI_IN_PLACE, &x, 1, MPI_INT, MPI_SUM, 0, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, grown, counts, places, MPI_INT, WORLD);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_CHAR, grown, 1, MPI_INT, WORLD);
    MPI_Reduce_scatter(grown, mine, counts, MPI_INT, MPI_MAX, WORLD);
    MPI_Sendrecv(&x, 99, MPI_INT, MPI_PROC_NULL, 0, &x, 99, MPI_INT, MPI_PROC_NULL, 0, WORLD, IGNORE);
    MPI_Sendrecv_replace(&x, 1, MPI_INT, right, 0, left, 0, WORLD, IGNORE);
    return finish();
}
