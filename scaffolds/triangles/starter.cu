// Your kernels go here.

// `edges` is in device memory. There is at least one edge.
long long count_triangles(const Edge *edges, int edge_count, int vertex_count) {
    // Your code: build adjacency lists on the GPU, and intersect them.
    return 0;
}
