// One kernel for each pattern of access, for bench/cuda-counters.py. What a compiler could fold
// away comes as an argument.
#include <vector>

constexpr int BLOCKS = 16, THREADS = 256, ALL = BLOCKS * THREADS, TILE = 32, SIDE = 512;

__device__ int own() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class T> __device__ void copy(const void *in, void *out, int from) {
    static_cast<T *>(out)[own()] = static_cast<const T *>(in)[from];
}

__global__ void global_1_byte(const float *in, float *out) { copy<char>(in, out, own()); }
__global__ void global_4_bytes(const float *in, float *out) { copy<float>(in, out, own()); }
__global__ void global_8_bytes(const float *in, float *out) { copy<double>(in, out, own()); }
__global__ void global_16_bytes(const float *in, float *out) { copy<float4>(in, out, own()); }
__global__ void global_struct_of_3(const float *in, float *out) { copy<float3>(in, out, own()); }
__global__ void global_misaligned(const float *in, float *out) { copy<float>(in, out, own() + 1); }
__global__ void global_stride_2(const float *in, float *out) { copy<float>(in, out, own() * 2); }
__global__ void global_stride_32(const float *in, float *out) { out[own() * 32] = in[own() * 32]; }
__global__ void global_broadcast(const float *in, float *out) { copy<float>(in, out, blockIdx.x); }
__global__ void global_partial_warps(const float *in, float *out) { copy<float>(in, out, own()); }

__global__ void global_scattered(const float *in, float *out) {
    copy<float>(in, out, own() * own() % 1021);
}

__global__ void global_fields(const float *in, float *out) {
    const float4 four = reinterpret_cast<const float4 *>(in)[own()];
    out[own()] = four.x + four.y + four.z + four.w;
}

template <class T> __device__ void through_shared(void *out, int to, int from) {
    __shared__ T tile[2048];
    tile[to % 2048] = static_cast<T *>(out)[own()];
    __syncthreads();
    static_cast<T *>(out)[own()] = tile[from % 2048];
}

#define SHARED(name, T, to, from)                                                                  \
    __global__ void name(const float *, float *out) {                                              \
        const int t = threadIdx.x;                                                                 \
        through_shared<T>(out, to, from);                                                          \
    }
SHARED(shared_1_byte, char, t, t ^ 32)
SHARED(shared_4_bytes, float, t, t ^ 32)
SHARED(shared_8_bytes, double, t, t ^ 32)
SHARED(shared_16_bytes, float4, t, t ^ 32)
SHARED(shared_stride_2, float, 2 * t, 2 * (t ^ 32))
SHARED(shared_stride_3, float, 3 * t, 3 * (t ^ 32))
SHARED(shared_8_stride_4, double, 4 * t, 4 * (t ^ 32))
SHARED(shared_16_stride_2, float4, 2 * t, 2 * (t ^ 32))
SHARED(shared_broadcast, float, t, t / 32)
SHARED(shared_8_broadcast, double, t, t / 32)
SHARED(shared_16_broadcast, float4, t, t / 32)
SHARED(shared_8_in_pairs, double, t, t / 2)
SHARED(shared_8_halves_alike, double, t, t % 16)
SHARED(shared_16_in_pairs, float4, t, t / 2)
SHARED(shared_8_partial_warps, double, t, t / 2 * 2)
SHARED(shared_16_partial_warps, float4, t, t ^ 1)

template <int padding> __device__ void transpose(const float *in, float *out) {
    __shared__ float tile[TILE][TILE + padding];
    const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[y][x] = in[(top + y) * SIDE + left + x];
    __syncthreads();
    out[(left + y) * SIDE + top + x] = tile[x][y];
}
__global__ void transpose_in_tiles(const float *in, float *out) { transpose<0>(in, out); }
__global__ void transpose_padded(const float *in, float *out) { transpose<1>(in, out); }

__global__ void product_by_columns(const float *in, float *out, int n) {
    const int row = blockIdx.x * 16 + threadIdx.x, column = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[row * n + k] * in[k * n + column];
    out[row * n + column] = sum;
}

__global__ void product_in_tiles(const float *in, float *out, int n) {
    __shared__ float a[16][16], b[16][16];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        a[y][x] = in[row * n + first + x];
        b[y][x] = in[(first + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

__global__ void divergent_loop(const float *in, float *out) {
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < own() * 7 % 13; i++)
        sum += in[i * ALL + own()];
    out[own()] = sum;
}

__global__ void divergent_in_loop(const float *in, float *out, int rounds) {
#pragma unroll 1
    for (int i = 0; i < rounds; i++) {
        if ((own() + i) % 3 == 0)
            out[own()] += in[i * ALL + own()];
        out[ALL + own()] = i;
        __syncwarp();
    }
}

__global__ void divergent_reduction(const float *in, float *out) {
    __shared__ float sums[THREADS];
    const unsigned t = threadIdx.x;
    sums[t] = in[own()];
    for (unsigned reach = 1; reach < blockDim.x; reach *= 2) {
        __syncthreads();
        if (t % (2 * reach) == 0)
            sums[t] += sums[t + reach];
    }
    if (t == 0)
        out[blockIdx.x] = sums[0];
}

__global__ void atomic_one_sum(const float *in, float *out) { atomicAdd(out, in[own()]); }
__global__ void atomic_bins(const float *in, float *out) {
    atomicAdd(out + own() * own() % 251, in[own()]);
}

int main() {
    float *in, *out;
    cudaMalloc(&in, SIDE * SIDE * sizeof *in);
    cudaMalloc(&out, SIDE * SIDE * sizeof *out);
    cudaMemset(in, 0, SIDE * SIDE * sizeof *in);
    cudaMemset(out, 0, SIDE * SIDE * sizeof *out);
    using Kernel = void (*)(const float *, float *);
    for (Kernel kernel : std::vector<Kernel>{
             global_1_byte,       global_4_bytes,     global_8_bytes,        global_16_bytes,
             global_struct_of_3,  global_misaligned,  global_stride_2,       global_stride_32,
             global_broadcast,    global_scattered,   global_fields,         shared_1_byte,
             shared_4_bytes,      shared_8_bytes,     shared_16_bytes,       shared_stride_2,
             shared_stride_3,     shared_8_stride_4,  shared_16_stride_2,    shared_broadcast,
             shared_8_broadcast,  shared_8_in_pairs,  shared_8_halves_alike, shared_16_broadcast,
             shared_16_in_pairs,  divergent_loop,     divergent_reduction,   atomic_one_sum,
             atomic_bins})
        kernel<<<BLOCKS, THREADS>>>(in, out);
    for (Kernel kernel : {global_partial_warps, shared_8_partial_warps, shared_16_partial_warps})
        kernel<<<BLOCKS, 42>>>(in, out);
    for (Kernel kernel : {transpose_in_tiles, transpose_padded})
        kernel<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(in, out);
    product_by_columns<<<dim3(8, 8), dim3(16, 16)>>>(in, out, 128);
    product_in_tiles<<<dim3(8, 8), dim3(16, 16)>>>(in, out, 128);
    divergent_in_loop<<<BLOCKS, THREADS>>>(in, out, 6);
    return cudaDeviceSynchronize();
}
