// NCCL over all devices of one process: in groups, then with an OpenMP thread for each.
#include "common.h"

#include <nccl.h>
#include <vector>

constexpr int n = 100003;

__global__ void deal(double *values, int rank, int ranks) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = i % ranks == rank ? i : 0;
}

int main() {
    int ranks;
    CHECK(cudaGetDeviceCount(&ranks));
    std::vector<ncclComm_t> comms(ranks);
    std::vector<cudaStream_t> streams(ranks);
    std::vector<double *> values(ranks), passed(ranks);
    std::vector<double> host(n);
    CHECK(ncclCommInitAll(comms.data(), ranks, NULL));
    for (int r = 0; r < ranks; r++) {
        CHECK(cudaSetDevice(r));
        CHECK(cudaStreamCreate(&streams[r]));
        CHECK(cudaMalloc(&values[r], n * sizeof(double)));
        CHECK(cudaMalloc(&passed[r], n * sizeof(double)));
        deal<<<n / 256 + 1, 256, 0, streams[r]>>>(values[r], r, ranks);
    }
    CHECK(ncclGroupStart());
    for (int r = 0; r < ranks; r++)
        CHECK(ncclAllReduce(values[r], values[r], n, ncclDouble, ncclSum, comms[r], streams[r]));
    CHECK(ncclGroupEnd());
#pragma omp parallel for num_threads(ranks)
    for (int r = 0; r < ranks; r++) {
        CHECK(cudaSetDevice(r));
        CHECK(ncclGroupStart());
        CHECK(ncclRecv(passed[r], n, ncclDouble, (r + ranks - 1) % ranks, comms[r], streams[r]));
        CHECK(ncclSend(values[r], n, ncclDouble, (r + 1) % ranks, comms[r], streams[r]));
        CHECK(ncclGroupEnd());
        CHECK(cudaStreamSynchronize(streams[r]));
    }
    int wrong = 0;
    for (int r = 0; r < ranks; r++) {
        CHECK(cudaMemcpy(host.data(), passed[r], n * sizeof(double), cudaMemcpyDeviceToHost));
        for (int i = 0; i < n; i++)
            wrong += host[i] != i;
        CHECK(ncclCommDestroy(comms[r]));
    }
    printf("%d wrong, last %g\n", wrong, host[n - 1]);
}
