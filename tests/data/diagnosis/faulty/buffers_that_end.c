// ranks: 2
// expect: runtime_error
// says: block is freed while its MPI_Irecv is pending
// says: this MPI_Isend is a variable of a function that returns
// says: MPI_Send reads 400 bytes \(100 MPI_INT\), but the buffer \(from\) has room for at most
// also: slow
#include "suite.h"

__attribute__((noipa)) static void send_soon(MPI_Request *request) {
    int values[4096] = {0};
    MPI_Isend(values, 1, MPI_INT, right, 1, WORLD, request); // here
}

__attribute__((noipa)) static void send_many(const int *from) {
    MPI_Send(from, 100, MPI_INT, 1, 2, WORLD); // here
}

int main(void) {
    start();
    int *block = malloc(64 * sizeof *block), few[4] = {0};
    MPI_Request request;
    send_soon(&request);
    MPI_Recv(&x, 1, MPI_INT, left, 1, WORLD, IGNORE);
    MPI_Wait(&request, IGNORE);
    MPI_Irecv(block, 1, MPI_INT, left, 0, WORLD, &request);
    MPI_Ssend(&x, 1, MPI_INT, right, 0, WORLD);
    MPI_Barrier(WORLD);
    free(block); // here
    MPI_Wait(&request, IGNORE);
    static int many[100];
    if (rank == 0)
        send_many(few);
    else
        MPI_Recv(many, 100, MPI_INT, 0, 2, WORLD, IGNORE);
    return finish();
}
