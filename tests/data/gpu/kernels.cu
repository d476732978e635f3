// The argument chooses what to do. Nothing checks an error. Tests find lines by their @marks.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

constexpr int N = 64;

__global__ void fill(int *values) { values[threadIdx.x] = 1; } // @fill

__global__ void fill_one_too_far(int *values) {
    values[threadIdx.x + 1] = 1; // @overrun
}

__global__ void reverse_without_barrier(int *values) {
    __shared__ int staged[N];
    staged[threadIdx.x] = 1;                           // @race-write
    values[threadIdx.x] = staged[N - 1 - threadIdx.x]; // @race-read
}

__global__ void spin(volatile int *values) {
    while (values[0] == 0) {
    }
}

__global__ void greet() { printf("device\n"); }

static void fill_by_graph(int *values) {
#ifdef REAL_GPU
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    fill<<<1, N, 0, stream>>>(values);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiateWithFlags(&ready, graph, 0);
    cudaGraphLaunch(ready, stream);
    cudaStreamSynchronize(stream);
#endif
}

static int *managed() {
    int *value;
    cudaMallocManaged(&value, sizeof *value);
    return value;
}

int main(int, char **words) {
    auto is = [&](const char *mode) { return !strcmp(words[1], mode); };
    if (is("cpu-only")) {
        printf("sum %d\n", N);
        return 0;
    }
    if (is("reset")) {
        fill<<<1, 1>>>(managed());
        cudaDeviceReset();
    }
    int *values, *copy, *other, *wild = reinterpret_cast<int *>(4096);
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    cudaMalloc(&values, N * sizeof(int));
    cudaMallocHost(&copy, N * sizeof(int)); // @pinned
    cudaMemset(values, 0, N * sizeof(int));
    if (is("endless"))
        spin<<<1, 1>>>(values); // @endless
    if (is("too-many-threads"))
        fill<<<1, 2048>>>(values); // @too-many-threads
    else if (is("graph"))
        fill_by_graph(values);
    else
        fill<<<1, N>>>(values);
    if (is("fault")) {
        fill<<<1, N>>>(wild); // @fault
        fill<<<1, N>>>(values);
    }
    for (int round = 0; is("many-launches") && round < 20000; round++)
        fill<<<1, N>>>(values);
    if (is("prints")) {
        greet<<<1, 1>>>();
        usleep(300000);
        puts("host");
    }
    if (is("late-fault")) {
        for (int round = 0; round < 5000; round++)
            fill<<<1, N>>>(values);
        fill<<<1, N>>>(wild); // @late-fault
    }
    if (is("overrun"))
        fill_one_too_far<<<1, N>>>(values);
    if (is("race"))
        reverse_without_barrier<<<1, N>>>(values);
    if (is("ignored-error"))
        cudaSetDevice(99); // @ignored-error
    if (is("greedy") && cudaMalloc(&other, size_t(1) << 50) != cudaSuccess)
        return 1;
    if (is("gigabytes") && cudaMalloc(&other, size_t(4) << 30) != cudaSuccess)
        return 1;
    if (is("most")) {
        if (cudaMalloc(&other, properties.totalGlobalMem / 5 * 3) != cudaSuccess)
            return 1;
        sleep(3);
    }
    if (is("crash"))
        *static_cast<volatile int *>(wild) = 1; // @crash
    cudaMemcpy(copy, values, N * sizeof(int), cudaMemcpyDeviceToHost); // @copy
    int sum = 0;
    for (int i = 0; i < N; i++)
        sum += copy[i];
    printf("sum %d\n", sum);
    if (is("fault-at-exit"))
        fill<<<1, N>>>(wild); // @fault-at-exit
    if (is("reset"))
        cudaDeviceReset();
}
