// Shared by the sample programs that have an NCCL rank in each MPI rank.
#pragma once

#include "common.h"

#include <mpi.h>
#include <nccl.h>
#include <vector>

static int rank, ranks;
static ncclComm_t comm;
static cudaStream_t stream;

inline void join() {
    int devices;
    ncclUniqueId id;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    CHECK(cudaGetDeviceCount(&devices));
    CHECK(cudaSetDevice(rank % devices));
    CHECK(cudaStreamCreate(&stream));
    if (rank == 0)
        CHECK(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    CHECK(ncclCommInitRank(&comm, ranks, id, rank));
}

inline void leave() {
    CHECK(ncclCommDestroy(comm));
    MPI_Finalize();
}

// Device memory with values that depend on the rank.
template <class T> T *numbered(size_t count) {
    std::vector<T> host(count);
    for (size_t i = 0; i < count; i++)
        host[i] = T(4 * ((i * (rank + 2) + rank) % 23));
    T *values;
    CHECK(cudaMalloc(&values, count * sizeof(T)));
    CHECK(cudaMemcpy(values, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    CHECK(cudaDeviceSynchronize());
    return values;
}

// Rank 0 prints a digest of what each rank has.
template <class T> void show_all(const char *label, const T *values, size_t count) {
    std::vector<T> host(count);
    std::vector<int> all(ranks);
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaMemcpy(host.data(), values, count * sizeof(T), cudaMemcpyDeviceToHost));
    int own = digest(host.data(), count) % 1000003;
    MPI_Gather(&own, 1, MPI_INT, all.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 0)
        show(label, all.data(), ranks);
}
