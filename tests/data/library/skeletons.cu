// Another answer: map is a zip, and reduce folds a copy of each part in half again and again. Every
// part of a Copy vector reduces its share.
constexpr int THREADS = 96;

template <typename F> struct OfFirst {
    F f;
    __device__ double operator()(double a, double) const {
        return f(a);
    }
};

struct Add {
    __device__ double operator()(double a, double b) const {
        return a + b;
    }
};

template <typename F>
__global__ void combine(double *out, const double *left, const double *right, int count, F f) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        out[i] = f(left[i], right[i]);
}

template <typename F>
void start_combine(int device, double *out, const double *left, const double *right, int count,
                   F f) {
    CHECK(cudaSetDevice(device));
    if (count > 0)
        combine<<<(count + THREADS - 1) / THREADS, THREADS>>>(out, left, right, count, f);
}

// The elements of one part are among those of the other.
void copy_overlap(const Part &to, const Part &from) {
    const int first = std::max(to.first, from.first), count = std::min(to.count, from.count);
    if (count > 0)
        CHECK(cudaMemcpyPeer(to.data + (first - to.first), to.device,
                             from.data + (first - from.first), from.device,
                             sizeof(double) * count));
}

template <typename F> void zip(Vector &out, const Vector &left, const Vector &right, F f) {
    for (size_t p = 0; p < out.parts.size(); p++)
        start_combine(out.parts[p].device, out.parts[p].data, left.parts[p].data,
                      right.parts[p].data, out.parts[p].count, f);
}

template <typename F> void map(Vector &out, const Vector &in, F f) {
    zip(out, in, in, OfFirst<F>{f});
}

template <typename F> double reduce(const Vector &in, F f, double identity) {
    Vector work(in.size, Distribution::Block, in.parts.size());
    for (size_t p = 0; p < in.parts.size(); p++)
        copy_overlap(work.parts[p], in.parts[p]);
    for (const Part &part : work.parts)
        for (int left = part.count; left > 1; left -= left / 2)
            start_combine(part.device, part.data, part.data, part.data + left - left / 2, left / 2,
                          f);
    double result = identity;
    for (const Part &part : work.parts) {
        double partial = identity;
        CHECK(cudaSetDevice(part.device));
        if (part.count > 0)
            CHECK(cudaMemcpy(&partial, part.data, sizeof partial, cudaMemcpyDeviceToHost));
        result = f(partial, result);
    }
    return result;
}

void blocks_to_copies(Vector &copies, const Vector &blocks) {
    for (const Part &block : blocks.parts)
        for (const Part &copy : copies.parts)
            copy_overlap(copy, block);
}

void sum_copies_to_blocks(Vector &blocks, const Vector &copies) {
    const int parts = blocks.parts.size();
    Vector arrived(blocks.size, Distribution::Block, parts);
    for (int shift = 0; shift < parts; shift++) {
        for (int p = 0; p < parts; p++)
            copy_overlap((shift ? arrived : blocks).parts[p], copies.parts[(p + shift) % parts]);
        if (shift)
            zip(blocks, blocks, arrived, Add());
    }
}
