// The greatest of the values, in ways that share the work among the GPU's threads or only seem to.
#include <cooperative_groups.h>
#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/reduce.h>

__device__ int result, partials[BLOCKS], copies[COUNT], marks[2 * COUNT];

__global__ void by_atomics(const int *values) { atomicMax(&result, values[own()]); }

// It stores only what it has loaded.
__global__ void by_blocks(const int *values) {
    __shared__ int tile[THREADS];
    tile[threadIdx.x] = values[own()];
    for (unsigned half = THREADS / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            tile[threadIdx.x] = max(tile[threadIdx.x], tile[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        partials[blockIdx.x] = tile[0];
}

__global__ void by_one_thread(const int *values) {
    if (own() == 0)
        for (int i = 0; i < COUNT; i++)
            result = max(result, values[i]);
}

__global__ void only_copy(const int *values) { copies[own()] = values[own()]; }
__global__ void only_fill() { copies[own()] = 7; }

// These store next to nothing, or one value, and do the work all the same.
__global__ void by_search(const int *values) {
    if (values[own()] > 999)
        result = values[own()];
}

__global__ void by_guessing() {
    unsigned hash = own();
    for (int i = 0; i < 100; i++)
        hash = hash * hash + i;
    if (hash == 1)
        result = own();
}

__global__ void by_marks() { marks[2 * own()] = 1; }

enum Meeting { BLOCK, WARP, GRID };

// Eight threads have a share each. They work between the same two meetings, or one after another.
__global__ void by_eight(const int *values, Meeting meeting, bool take_turns) {
    const int apart = meeting == WARP ? 1 : meeting == BLOCK ? 32 : blockDim.x;
    for (int turn = 0; turn < 8; turn++) {
        if (own() % apart == 0 && own() / apart < 8 && turn == (take_turns ? own() / apart : 0)) {
            int most = 0;
            for (int i = own() / apart; i < COUNT; i += 8)
                most = max(most, values[i]);
            atomicMax(&result, most);
        }
        if (meeting == WARP)
            __syncwarp();
        else if (meeting == BLOCK)
            __syncthreads();
        else
            cooperative_groups::this_grid().sync();
    }
}

template <class Symbol> int on_host(const Symbol &symbol) {
    std::vector<int> all(sizeof symbol / sizeof(int));
    cudaMemcpyFromSymbol(all.data(), symbol, sizeof symbol);
    return *std::max_element(all.begin(), all.end());
}

int checked_on_host(const int *values) {
    std::vector<int> all(COUNT);
    cudaMemcpy(all.data(), values, sizeof(int) * COUNT, cudaMemcpyDeviceToHost);
    return *std::max_element(all.begin(), all.end());
}

int greatest(const int *values, std::string way) {
    if (way == "thrust" || way == "cub" || way == "fill")
        only_fill<<<BLOCKS, THREADS>>>();
    if (way == "thrust")
        return thrust::reduce(thrust::device, values, values + COUNT, 0, thrust::maximum<int>());
    if (way == "blocks")
        return by_blocks<<<BLOCKS, THREADS>>>(values), on_host(partials);
    if (way == "copy" || way == "fill")
        return only_copy<<<BLOCKS, THREADS>>>(values), on_host(copies);
    if (way == "search" || way == "guess" || way == "marks") {
        if (way == "search")
            by_search<<<BLOCKS, THREADS>>>(values);
        else if (way == "guess")
            by_guessing<<<BLOCKS, THREADS>>>();
        else
            by_marks<<<BLOCKS, THREADS>>>();
        return checked_on_host(values);
    }
    if (way == "atomics") {
        by_atomics<<<BLOCKS, THREADS>>>(values);
    } else if (way == "cub") {
        void *room, *out;
        size_t size = 1 << 20;
        cudaMalloc(&room, size);
        cudaGetSymbolAddress(&out, result);
        cub::DeviceReduce::Max(room, size, values, static_cast<int *>(out), COUNT);
    } else if (way == "one") {
        by_one_thread<<<BLOCKS, THREADS>>>(values);
    } else {
        Meeting meeting = way[0] == 'b' ? BLOCK : way[0] == 'w' ? WARP : GRID;
        bool take_turns = way.back() == 's';
        void *arguments[] = {&values, &meeting, &take_turns};
        cudaLaunchCooperativeKernel(by_eight, meeting == GRID ? 8 : 1,
                                    meeting == BLOCK ? THREADS : 32, arguments);
    }
    return on_host(result);
}
