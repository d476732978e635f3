// ranks: 1
// expect: passed
#include "suite.h"

typedef struct { int west, east; } Halos;

// GCC loads both.
__attribute__((noipa)) static int choose(const Halos *halos, int is_west) {
    return is_west ? halos->west : halos->east;
}

int main(void) {
    start();
    Halos *halos = calloc(1, sizeof *halos);
    MPI_Request request;
    MPI_Irecv(&halos->east, 1, MPI_INT, 0, 0, WORLD, &request);
    x = choose(halos, size);
    MPI_Send(&x, 1, MPI_INT, 0, 0, WORLD);
    MPI_Wait(&request, IGNORE);
    return finish();
}
