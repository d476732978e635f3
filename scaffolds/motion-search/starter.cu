// Your kernels go here.

// `vectors` is in device memory, and takes a vector for each macroblock, row by row.
void full_search(Frame current, Frame previous, int range, Motion *vectors) {
    // Your code: try every vector.
}

void fast_search(Frame current, Frame previous, int range, Motion *vectors) {
    // Your code: search smaller copies of the frames first, and refine what you find there.
}
