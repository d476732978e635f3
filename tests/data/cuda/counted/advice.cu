// Right kernels, some slow and some not. The argument names one. A comment "NAME: KIND" marks the
// line on which that one must get that advice; it must get no other.
#include <cstdio>
#include <cstring>

constexpr int SIDE = 128, ALL = SIDE * SIDE, THREADS = 256, BLOCKS = ALL / THREADS;

__device__ int own() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void scale(const float *in, float *out, int count) {
    if (own() < count)
        out[own()] = 2 * in[own()];
}

__global__ void sweep(const float *in, float *out, int count) {
    for (int i = own(); i < count; i += gridDim.x * blockDim.x)
        out[i] = 2 * in[i];
}

__global__ void columns(const float *in, float *out) {
    const int x = own() % SIDE, y = own() / SIDE;
    const float value = in[y * SIDE + x];
    out[x * SIDE + y] = value + 1; // columns: uncoalesced
}

__global__ void stretches(const float *in, const int *starts, float *out) {
    float sum = 0;
    for (int i = starts[own()], end = i + 12; i < end; i++)
        sum += in[i]; // stretches: uncoalesced
    out[own()] = sum;
}

__global__ void gather(const float *in, const int *from, float *out) {
    out[own()] = in[from[own()]];
}

__global__ void fields(const float4 *in, float *out) {
    __shared__ float4 tile[THREADS];
    tile[threadIdx.x] = in[own()];
    __syncthreads();
    const float4 four = tile[threadIdx.x ^ 32];
    out[own()] = four.x * four.y + four.z * four.w;
}

template <int padding> __global__ void transpose(const float *in, float *out) {
    __shared__ float tile[32][32 + padding];
    const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
    tile[y][x] = in[(top + y) * SIDE + left + x];
    __syncthreads();
    const float value = tile[x][y]; // tiles: bank_conflict
    out[(left + y) * SIDE + top + x] = value;
}

__global__ void product(const float *in, float *out, int n) {
    const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[y * n + k] * in[k * n + x];
    out[y * n + x] = sum;
}

__device__ float rounds(float value, int count, float factor) {
    for (int i = 0; i < count; i++) // uneven: divergence
        value = value * factor + 1;
    return value;
}

__global__ void sides(const float *in, float *out, int width) {
    float value = in[own()];
    if (own() / width % 2) // odd_and_even: divergence
        value = rounds(value, 40, 0.5f);
    else
        value = -rounds(value, 40, 0.25f);
    out[own()] = value;
}

__global__ void uneven(const float *in, const int *counts, float *out) {
    out[own()] = rounds(in[own()], counts[own()] % 19 ? 3 : 200, 0.5f);
}

__global__ void interleaved(const float *in, float *out) {
    __shared__ float sums[THREADS];
    const unsigned t = threadIdx.x;
    sums[t] = in[own()];
    for (unsigned reach = 1; reach < blockDim.x; reach *= 2) {
        __syncthreads();
        if (t % (2 * reach) == 0) // interleaved: divergence
            sums[t] += sums[t + reach];
    }
    if (t == 0)
        out[blockIdx.x] = sums[0];
}

__global__ void halving(const float *in, float *out) {
    __shared__ float sums[THREADS];
    const unsigned t = threadIdx.x;
    sums[t] = in[own()];
    for (unsigned reach = blockDim.x / 2; reach; reach /= 2) {
        __syncthreads();
        if (t < reach)
            sums[t] += sums[t + reach];
    }
    if (t == 0)
        atomicAdd(out, sums[0]);
}

__global__ void shuffles(const float *in, float *out) {
    float sum = in[own()];
    for (int reach = 16; reach; reach /= 2)
        sum += __shfl_down_sync(~0U, sum, reach);
    if (threadIdx.x % 32 == 0)
        atomicAdd(out, sum);
}

__global__ void one_sum(const float *in, float *out) {
    atomicAdd(out, in[own()]); // one_sum: contended_atomic
}

__global__ void bins(const int *values, float *out) {
    atomicAdd(out + values[own()] % 256, 1); // bins: contended_atomic
}

__global__ void own_bins(const int *values, float *out) {
    __shared__ float counts[THREADS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = own(); i < ALL; i += gridDim.x * THREADS)
        atomicAdd(counts + values[i] % THREADS, 1);
    __syncthreads();
    atomicAdd(out + threadIdx.x, counts[threadIdx.x]);
}

static float host[ALL];
static int numbers[ALL];

#define CASE(name) if (strcmp(argv[argc - 1], #name) == 0)

int main(int argc, char **argv) {
    float *in, *out;
    int *random;
    for (unsigned i = 0, state = 1; i < ALL; i++)
        host[i] = numbers[i] = ((state = state * 1664525 + 1013904223) >> 8) % (ALL - 16);
    cudaMalloc(&in, sizeof host), cudaMalloc(&out, sizeof host), cudaMalloc(&random, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(random, numbers, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof host);
    const dim3 tiles(SIDE / 32, SIDE / 32), tile(32, 32);

    CASE(plain) scale<<<BLOCKS, THREADS>>>(in, out, ALL);
    CASE(tiny) scale<<<1, THREADS>>>(in, out, 5);
    CASE(columns) columns<<<BLOCKS, THREADS>>>(in, out);
    CASE(stretches) stretches<<<BLOCKS, THREADS>>>(in, random, out);
    CASE(gather) gather<<<BLOCKS, THREADS>>>(in, random, out);
    CASE(fields) fields<<<BLOCKS / 4, THREADS>>>(reinterpret_cast<float4 *>(in), out);
    CASE(tiles) transpose<0><<<tiles, tile>>>(in, out);
    CASE(padded) transpose<1><<<tiles, tile>>>(in, out);
    CASE(product) product<<<dim3(3, 3), dim3(16, 16)>>>(in, out, 37);
    CASE(odd_and_even) sides<<<BLOCKS, THREADS>>>(in, out, 1);
    CASE(whole_warps) sides<<<BLOCKS, THREADS>>>(in, out, 32);
    CASE(uneven) uneven<<<BLOCKS, THREADS>>>(in, random, out);
    CASE(interleaved) interleaved<<<BLOCKS, THREADS>>>(in, out);
    CASE(halving) halving<<<BLOCKS, THREADS>>>(in, out);
    CASE(shuffles) shuffles<<<BLOCKS, THREADS>>>(in, out);
    CASE(one_sum) one_sum<<<BLOCKS, THREADS>>>(in, out);
    CASE(bins) bins<<<BLOCKS, THREADS>>>(random, out);
    CASE(own_bins) own_bins<<<8, THREADS>>>(random, out);
    CASE(one_block) sweep<<<1, THREADS>>>(in, out, ALL); // one_block: few_blocks
    CASE(some_blocks) sweep<<<BLOCKS / 4, THREADS>>>(in, out, ALL);
    CASE(small_blocks) scale<<<ALL / 8, 8>>>(in, out, ALL); // small_blocks: block_size
    CASE(by_rows) for (int at = 0; at < ALL; at += SIDE)
        cudaMemcpy(in + at, host + at, 4 * SIDE, cudaMemcpyHostToDevice); // by_rows: copies_in_loop
    CASE(to_and_fro) for (int round = 0; round < 20; round++) {
        cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice); // to_and_fro: copies_in_loop
        scale<<<BLOCKS, THREADS>>>(in, in, ALL);
        cudaMemcpy(host, in, sizeof host, cudaMemcpyDeviceToHost); // to_and_fro: copies_in_loop
    }
    CASE(flag_each_round) for (int round = 0; round < 20; round++) {
        halving<<<4, THREADS>>>(in, out);
        cudaMemcpy(host + round, out, sizeof *out, cudaMemcpyDeviceToHost);
    }
    puts(cudaDeviceSynchronize() ? "failed" : "OK");
}
