// Every way in which work in different streams is kept in order, and work that needs no order.
#include "common.h"

constexpr int n = 64;

__global__ void add(int *to, const int *from) { to[threadIdx.x] += from[threadIdx.x]; }

__global__ void tally(int *total) { atomicAdd(total, 1); }

int main() {
    int *ones = managed<int>(n), *sums = managed<int>(n), *total = managed<int>(1);
    int *device, *pinned, plain[n];
    cudaStream_t first, second, apart;
    cudaEvent_t event;
    CHECK(cudaMalloc(&device, sizeof plain));
    CHECK(cudaMallocHost(&pinned, sizeof plain));
    CHECK(cudaStreamCreate(&first));
    CHECK(cudaStreamCreate(&second));
    CHECK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    CHECK(cudaEventCreate(&event));
    for (int i = 0; i < n; i++)
        ones[i] = 1, plain[i] = i;

    // The default stream stands between the others.
    add<<<1, n, 0, first>>>(sums, ones);
    add<<<1, n>>>(sums, ones);
    add<<<1, n, 0, second>>>(sums, ones);
    // An event passes on all that its stream has waited for, and so does the host.
    CHECK(cudaEventRecord(event, second));
    CHECK(cudaStreamWaitEvent(apart, event, 0));
    add<<<1, n, 0, apart>>>(sums, ones);
    CHECK(cudaStreamSynchronize(apart));
    for (int i = 0; i < 600; i++)
        add<<<1, n, 0, first>>>(sums, ones);
    while (cudaStreamQuery(first) == cudaErrorNotReady) {
    }
    show("sums", sums, 2);

    // Streams share what they only read, and counters.
    add<<<1, n / 2, 0, first>>>(sums, ones);
    add<<<1, n / 2, 0, second>>>(sums + n / 2, ones);
    tally<<<2, n, 0, first>>>(total);
    tally<<<2, n, 0, second>>>(total);
    finish();
    printf("total %d\n", *total);

    // Ordinary memory is free when the call returns; of pinned memory, the part that is not copied.
    CHECK(cudaMemcpyAsync(device, plain, sizeof plain, cudaMemcpyHostToDevice, first));
    plain[1] = -1;
    CHECK(cudaStreamSynchronize(first));
    for (int half = 0; half < 2; half++) {
        cudaStream_t stream = half ? second : apart;
        int *part = pinned + half * n / 2, *sum = sums + half * n / 2;
        for (int i = 0; i < n / 2; i++)
            part[i] = half + 1;
        CHECK(cudaMemcpyAsync(sum, part, sizeof plain / 2, cudaMemcpyDefault, stream));
        add<<<1, n / 2, 0, stream>>>(device + half * n / 2, sum);
    }
    CHECK(cudaDeviceSynchronize());

    // The columns of two copies lie between each other.
    CHECK(cudaMemcpy2DAsync(pinned, 8, device, 8, 4, n / 2, cudaMemcpyDefault, first));
    CHECK(cudaMemcpy2DAsync(pinned + 1, 8, device + 1, 8, 4, n / 2, cudaMemcpyDefault, second));
    CHECK(cudaStreamSynchronize(first));
    printf("even %d\n", pinned[2]);
    CHECK(cudaStreamSynchronize(second));
    printf("odd %d %d\n", pinned[1], pinned[n - 1]);
}
