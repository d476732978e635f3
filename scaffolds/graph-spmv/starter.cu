// Your kernels and your Ops go here. Every pointer is to device memory, with a value for each
// vertex.

template <typename Op, typename X>
void spmv(Matrix matrix, Op op, const X *x, typename Op::Value *y) {
    // Your code: the one kernel that walks over the matrix.
}

void breadth_first(Matrix graph, int source, int *hops) {}

void shortest_paths(Matrix graph, int source, int *distances) {}

void page_rank(Matrix graph, int rounds, double *ranks) {}

// Here every edge has its reverse.
void count_triangles(Matrix graph, int *triangles) {}
