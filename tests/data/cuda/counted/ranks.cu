// Two ranks each run a long kernel: at once, or with a message or a collective between the two.
#include <cstdio>
#include <mpi.h>
#include <nccl.h>

__global__ void iterate(unsigned *state) {
    for (int i = 0; i < 20000; i++)
        *state = *state * 1664525 + 1013904223;
}

int main(int argc, char **argv) {
    int rank;
    unsigned *state;
    ncclUniqueId id;
    ncclComm_t comm;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        ncclGetUniqueId(&id);
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    cudaSetDevice(rank);
    ncclCommInitRank(&comm, 2, id, rank);
    cudaMalloc(&state, sizeof *state);
    cudaMemset(state, 0, sizeof *state);
    const char way = argv[1][0];
    if (rank == 0 || way == 'a')
        iterate<<<1, 1>>>(state);
    if (way != 'm')
        ncclAllReduce(state, state, 1, ncclUint32, ncclSum, comm, nullptr);
    else if (rank == 0)
        ncclSend(state, 1, ncclUint32, 1, comm, nullptr);
    else
        ncclRecv(state, 1, ncclUint32, 0, comm, nullptr);
    if (rank == 1 && way != 'a')
        iterate<<<1, 1>>>(state);
    cudaDeviceSynchronize();
    ncclCommDestroy(comm);
    MPI_Finalize();
    if (rank == 0)
        puts("OK");
}
