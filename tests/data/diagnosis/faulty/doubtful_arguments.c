// ranks: 2
// expect: runtime_error
// says: the source of MPI_Recv \(rank - 1\) is -1, .* takes for MPI_ANY_SOURCE
// says: MPI_Gatherv writes twice to byte 4 of the buffer \(all\); its counts and displacements
// says: MPI_Allreduce is told MPI_BYTE, but &x points to int
// says: MPI_Pack is told MPI_DOUBLE, but all points to int
// says: has MPI_DOUBLE at offset 0, but the member of the struct at &item is smaller
#include "suite.h"

int main(void) {
    start();
    int all[4] = {0}, twos[] = {2, 2}, places[] = {0, 1}, position = 0;
    char packed[64];
    struct { float weight; double price; } item = {0, 0};
    MPI_Datatype type;
    MPI_Request request;
    MPI_Isend(&y, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Recv(&x, 1, MPI_INT, rank - 1, 0, WORLD, IGNORE); // here
    MPI_Wait(&request, IGNORE);
    MPI_Gatherv(twos, 2, MPI_INT, all, twos, places, MPI_INT, 0, WORLD); // here
    MPI_Allreduce(&x, &y, sizeof x, MPI_BYTE, MPI_SUM, WORLD); // here
    MPI_Pack(all, 1, MPI_DOUBLE, packed, sizeof packed, &position, WORLD); // here
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_DOUBLE, MPI_DOUBLE}, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(&item, 1, type, 0, WORLD); // here
    return finish();
}
