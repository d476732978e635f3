// Another answer: one launch on its own stream, with blocks of three warps and 16-byte loads. The
// last block to finish combines the others' results into managed memory.
constexpr int BLOCK = 96, MOST_BLOCKS = 45;

__device__ Summary partial[MOST_BLOCKS];
__device__ unsigned finished;

__device__ Summary nothing() {
    return {INT_MAX, INT_MIN, 0, 0};
}

__device__ void include(Summary &into, int low, int high, long long sum) {
    into.minimum = min(into.minimum, low);
    into.maximum = max(into.maximum, high);
    into.sum += sum;
}

// Thread 0 gets the result.
__device__ Summary over_block(Summary mine) {
    __shared__ Summary warps[BLOCK / 32];
    for (int bit = 1; bit < 32; bit *= 2)
        include(mine, __shfl_xor_sync(~0u, mine.minimum, bit),
                __shfl_xor_sync(~0u, mine.maximum, bit), __shfl_xor_sync(~0u, mine.sum, bit));
    if (threadIdx.x % 32 == 31)
        warps[threadIdx.x / 32] = mine;
    __syncthreads();
    for (int w = 1; threadIdx.x == 0 && w < BLOCK / 32; w++)
        include(mine, warps[w].minimum, warps[w].maximum, warps[w].sum);
    return mine;
}

__global__ void reduce(const int *values, int count, Summary *result) {
    const int first = blockIdx.x * BLOCK + threadIdx.x;
    Summary mine = nothing();
    for (int i = first; i < count / 4; i += gridDim.x * BLOCK) {
        const int4 four = reinterpret_cast<const int4 *>(values)[i];
        const int each[] = {four.x, four.y, four.z, four.w};
        for (int value : each)
            include(mine, value, value, value);
    }
    if (first < count % 4) {
        const int value = values[count - 1 - first];
        include(mine, value, value, value);
    }
    mine = over_block(mine);

    bool last = false;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = mine;
        __threadfence();
        last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    if (!__syncthreads_or(last))
        return;
    mine = over_block(threadIdx.x < gridDim.x ? partial[threadIdx.x] : nothing());
    if (threadIdx.x == 0) {
        mine.average = double(mine.sum) / count;
        *result = mine;
    }
}

Summary summarize(const int *values, int count) {
    Summary *result;
    cudaStream_t stream;
    CHECK(cudaMallocManaged(&result, sizeof *result));
    CHECK(cudaStreamCreate(&stream));
    reduce<<<min(count / (4 * BLOCK) + 1, MOST_BLOCKS), BLOCK, 0, stream>>>(values, count, result);
    CHECK(cudaStreamSynchronize(stream));
    const Summary summary = *result;
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFree(result));
    return summary;
}
