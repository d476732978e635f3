// ranks: 2
// expect: runtime_error
// says: halo is read while the MPI_Irecv into it is pending
// says: y is read while the MPI_Irecv
// says: word is read while the MPI_Irecv
// says: the output was right
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    int halo = 0;
    char word[8] = "";
    MPI_Request requests[3];
    MPI_Irecv(&halo, 1, MPI_INT, left, 0, WORLD, &requests[0]);
    fputs("posted\n", stderr);
    pause_for(0.001);
    x = halo; // here
    MPI_Send(&rank, 1, MPI_INT, right, 0, WORLD);
    MPI_Wait(&requests[0], IGNORE);
    MPI_Irecv(&y, 1, MPI_INT, left, 0, WORLD, &requests[1]);
    x += y; // here
    MPI_Send(&x, 1, MPI_INT, right, 0, WORLD);
    MPI_Wait(&requests[1], IGNORE);
    MPI_Irecv(word, 8, MPI_CHAR, left, 0, WORLD, &requests[2]);
    fputs(word, stderr); // here
    MPI_Send("word", 5, MPI_CHAR, right, 0, WORLD);
    MPI_Wait(&requests[2], IGNORE);
    return finish();
}
