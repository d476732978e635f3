// Goes through each part in one GPU thread.
// expect: rule_violation
// says: one thread does it alone

template <typename F> __global__ void map_part(Part out, Part in, F f) {
    for (int i = 0; i < out.count; i++)
        out.data[i] = f(in.data[i]);
}

template <typename F> __global__ void zip_part(Part out, Part left, Part right, F f) {
    for (int i = 0; i < out.count; i++)
        out.data[i] = f(left.data[i], right.data[i]);
}

template <typename F> __global__ void reduce_part(double *result, Part in, F f, double total) {
    for (int i = 0; i < in.count; i++)
        total = f(total, in.data[i]);
    *result = total;
}

template <typename F> void map(Vector &out, const Vector &in, F f) {
    for (size_t p = 0; p < out.parts.size(); p++) {
        CHECK(cudaSetDevice(out.parts[p].device));
        map_part<<<1, 1>>>(out.parts[p], in.parts[p], f);
    }
}

template <typename F> void zip(Vector &out, const Vector &left, const Vector &right, F f) {
    for (size_t p = 0; p < out.parts.size(); p++) {
        CHECK(cudaSetDevice(out.parts[p].device));
        zip_part<<<1, 1>>>(out.parts[p], left.parts[p], right.parts[p], f);
    }
}

template <typename F> double reduce(const Vector &in, F f, double total) {
    const int parts = in.distribution == Distribution::Copy ? 1 : in.parts.size();
    Vector results(1, Distribution::Copy, parts);
    for (int p = 0; p < parts; p++) {
        CHECK(cudaSetDevice(in.parts[p].device));
        reduce_part<<<1, 1>>>(results.parts[p].data, in.parts[p], f, total);
        CHECK(cudaMemcpy(&total, results.parts[p].data, sizeof total, cudaMemcpyDeviceToHost));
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

struct Add {
    __host__ __device__ double operator()(double a, double b) const { return a + b; }
};

void sum_copies_to_blocks(Vector &blocks, const Vector &copies) {
    Vector incoming(blocks.size, Distribution::Block, blocks.parts.size());
    for (const Part &from : copies.parts) {
        const bool is_first = &from == &copies.parts[0];
        for (const Part &to : is_first ? blocks.parts : incoming.parts)
            if (to.count > 0)
                CHECK(cudaMemcpyPeer(to.data, to.device, from.data + to.first, from.device,
                                     sizeof(double) * to.count));
        if (!is_first)
            zip(blocks, blocks, incoming, Add());
    }
}
