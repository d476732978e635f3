// ranks: 2
// expect: runtime_error
// says: MPI_Bcast is told MPI_FLOAT, but heat points to double; use MPI_DOUBLE
// says: has MPI_DOUBLE at offset 4, where the struct at &body has only padding
// says: the send buffer and the receive buffer of MPI_Sendrecv overlap
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    double heat[4] = {0};
    MPI_Bcast(heat, 4, MPI_FLOAT, 0, WORLD); // here
    struct { int id; double mass; } body = {0, 0};
    MPI_Datatype layout, types[] = {MPI_INT, MPI_DOUBLE};
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, sizeof(int)}, types, &layout);
    MPI_Type_commit(&layout);
    MPI_Bcast(&body, 1, layout, 0, WORLD); // here
    MPI_Sendrecv(&x, 1, MPI_INT, right, 0, &x, 1, MPI_INT, left, 0, WORLD, IGNORE); // here
    return finish();
}
