// The argument chooses what the ranks do. Tests find lines by their @marks.
#include <cstdio>
#include <cstring>
#include <mpi.h>
#include <nccl.h>
#include <thread>
#include <unistd.h>

// Too large for NCCL to buffer.
constexpr size_t LARGE = 1 << 24;

int main(int count, char **words) {
    auto is = [&](const char *mode) { return !strcmp(words[1], mode); };
    int rank, ranks, one = 1, sum = 0, *value;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (cudaSetDevice(rank) != cudaSuccess)
        return 1;
    ncclUniqueId id;
    ncclComm_t comm;
    cudaStream_t stream;
    if (rank == 0)
        ncclGetUniqueId(&id);
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    ncclCommInitRank(&comm, ranks, id, rank);
    cudaStreamCreate(&stream);
    cudaMalloc(&value, LARGE * sizeof(int));
    cudaMemcpy(value, &one, sizeof one, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();

    bool last = rank == ranks - 1;
    if (!(last && is("skips-the-first")))
        ncclAllReduce(value, value, 1, ncclInt, ncclSum, comm, stream); // @first
    cudaStreamSynchronize(stream);
    cudaMemcpy(&sum, value, sizeof sum, cudaMemcpyDeviceToHost);

    auto second = [&] {
        ncclAllReduce(value, value, 1, ncclInt, ncclSum, comm, stream); // @second
        cudaStreamSynchronize(stream);
    };
    if (last && is("is-late"))
        sleep(3);
    while (last && is("sleeps"))
        sleep(1000);
    if (is("both-receive")) {
        ncclRecv(value, LARGE, ncclInt, 1 - rank, comm, stream); // @receive
        cudaStreamSynchronize(stream);
        ncclSend(value, LARGE, ncclInt, 1 - rank, comm, stream);
    } else if (is("exchanges")) {
        ncclGroupStart();
        ncclRecv(value + 1, 1, ncclInt, (rank + ranks - 1) % ranks, comm, stream);
        ncclSend(value, 1, ncclInt, (rank + 1) % ranks, comm, stream);
        ncclGroupEnd();
        cudaStreamSynchronize(stream);
    } else if (last && is("second-thread-is-late")) {
        std::thread late([&] { sleep(3), cudaSetDevice(rank), second(); });
        printf("sum %d\n", sum);
        MPI_Finalize();
        late.join();
        return 0;
    } else if (last && is("finalizes")) {
        MPI_Finalize();
        return 0;
    } else if (!(last && (is("leaves") || is("skips-the-first")))) {
        second();
    }
    printf("sum %d\n", sum);
    if (!is("second-thread-is-late"))
        ncclCommDestroy(comm);
    MPI_Finalize();
}
