// Send, receive, groups and split communicators across MPI ranks.
#include "ranks.h"

__global__ void negate(int *values) { values[threadIdx.x] *= -1; }

int main() {
    join();
    size_t n = 70001;
    int *from = numbered<int>(n), *to = numbered<int>(n * ranks);
    CHECK(ncclGroupStart());
    CHECK(ncclSend(from, n, ncclInt, (rank + 1) % ranks, comm, stream));
    CHECK(ncclRecv(to, n, ncclInt, (rank + ranks - 1) % ranks, comm, stream));
    CHECK(ncclGroupEnd());
    negate<<<1, 64, 0, stream>>>(to);
    show_all("ring", to, n);

    // The senders wait in MPI while their data is still on its way.
    if (rank)
        CHECK(ncclSend(from, n, ncclInt, 0, comm, stream));
    for (int peer = 1; rank == 0 && peer < ranks; peer++)
        CHECK(ncclRecv(to + peer * n, n, ncclInt, peer, comm, stream));
    if (rank == 0)
        CHECK(cudaStreamSynchronize(stream));
    MPI_Barrier(MPI_COMM_WORLD);
    show_all("to the root", to, n * ranks);

    ncclComm_t half;
    int place, size;
    CHECK(ncclCommSplit(comm, rank % 2, -rank, &half, NULL));
    CHECK(ncclCommUserRank(half, &place));
    CHECK(ncclCommCount(half, &size));
    CHECK(ncclBcast(from, n, ncclInt, 0, half, stream));
    show_all("halves", from, n);
    if (rank == 0)
        printf("rank %d of %d\n", place, size);
    CHECK(ncclCommDestroy(half));
    leave();
}
