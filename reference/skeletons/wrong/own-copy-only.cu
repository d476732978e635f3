// Cuts each block out of its own part's copy, and loses what the other parts computed.
// expect: wrong_answer

constexpr int THREADS = 128, MAX_BLOCKS = 64;

// Makes the part's device current, and gives the grid for it: never empty, even if the part is.
static int begin_on(const Part &part) {
    CHECK(cudaSetDevice(part.device));
    return part.count / THREADS + 1;
}

template <typename F> __global__ void map_part(Part out, Part in, F f) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < out.count)
        out.data[i] = f(in.data[i]);
}

template <typename F> __global__ void zip_part(Part out, Part left, Part right, F f) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < out.count)
        out.data[i] = f(left.data[i], right.data[i]);
}

// Leaves one result for each block.
template <typename F> __global__ void reduce_part(double *results, Part in, F f, double identity) {
    __shared__ double partials[THREADS];
    const int t = threadIdx.x;
    double mine = identity;
    for (int i = blockIdx.x * THREADS + t; i < in.count; i += gridDim.x * THREADS)
        mine = f(mine, in.data[i]);
    partials[t] = mine;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            partials[t] = f(partials[t], partials[t + half]);
    }
    if (t == 0)
        results[blockIdx.x] = partials[0];
}

template <typename F> void map(Vector &out, const Vector &in, F f) {
    for (size_t p = 0; p < out.parts.size(); p++) {
        const int blocks = begin_on(out.parts[p]);
        map_part<<<blocks, THREADS>>>(out.parts[p], in.parts[p], f);
    }
}

template <typename F> void zip(Vector &out, const Vector &left, const Vector &right, F f) {
    for (size_t p = 0; p < out.parts.size(); p++) {
        const int blocks = begin_on(out.parts[p]);
        zip_part<<<blocks, THREADS>>>(out.parts[p], left.parts[p], right.parts[p], f);
    }
}

template <typename F> double reduce(const Vector &in, F f, double identity) {
    const int parts = in.distribution == Distribution::Copy ? 1 : in.parts.size();
    const int blocks = std::min(begin_on(in.parts[0]), MAX_BLOCKS);
    Vector results(blocks, Distribution::Copy, parts);
    for (int p = 0; p < parts; p++) {
        CHECK(cudaSetDevice(in.parts[p].device));
        reduce_part<<<blocks, THREADS>>>(results.parts[p].data, in.parts[p], f, identity);
    }
    double total = identity, on_host[MAX_BLOCKS];
    for (const Part &part : results.parts) {
        CHECK(cudaSetDevice(part.device));
        CHECK(cudaMemcpy(on_host, part.data, sizeof(double) * blocks, cudaMemcpyDeviceToHost));
        for (int i = 0; i < blocks; i++)
            total = f(total, on_host[i]);
    }
    return total;
}

void blocks_to_copies(Vector &copies, const Vector &blocks) {
    for (const Part &to : copies.parts)
        for (const Part &from : blocks.parts)
            if (from.count > 0)
                CHECK(cudaMemcpyPeer(to.data + from.first, to.device, from.data, from.device,
                                     sizeof(double) * from.count));
}

// In round r, each block takes its elements from the copy r parts further on.
static void fetch_round(Vector &blocks, const Vector &copies, int round) {
    const int parts = blocks.parts.size();
    for (int p = 0; p < parts; p++) {
        const Part &to = blocks.parts[p], &from = copies.parts[(p + round) % parts];
        if (to.count > 0)
            CHECK(cudaMemcpyPeer(to.data, to.device, from.data + to.first, from.device,
                                 sizeof(double) * to.count));
    }
}

void sum_copies_to_blocks(Vector &blocks, const Vector &copies) { fetch_round(blocks, copies, 0); }
