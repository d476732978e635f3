// Your kernels go here.

template <typename F> void map(Vector &out, const Vector &in, F f) {
    // Your code: out[i] = f(in[i]), in every part.
}

template <typename F> void zip(Vector &out, const Vector &left, const Vector &right, F f) {
    // Your code: out[i] = f(left[i], right[i]), in every part.
}

template <typename F> double reduce(const Vector &in, F f, double identity) {
    // Your code: combine all elements with f, each once.
    return identity;
}

void blocks_to_copies(Vector &copies, const Vector &blocks) {
    // Your code: every part of `copies` gets the whole of `blocks`.
}

void sum_copies_to_blocks(Vector &blocks, const Vector &copies) {
    // Your code: blocks[i] is the sum of element i over all parts of `copies`.
}
