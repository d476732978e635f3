// Right, but a thread for each edge compares every pair from two unsorted lists.
// expect: too_slow

// Each edge points to its end of higher degree. Then a triangle is found once, from its lowest
// corner, and no list is longer than the square root of twice the edges.
constexpr int THREADS = 128;

struct Lists {
    int *degree, *start, *length; // for each vertex
    int *used, *targets;
};

static int blocks_for(int count) { return (count + THREADS - 1) / THREADS; }

__device__ Edge oriented(Edge edge, const int *degree) {
    const int a = degree[edge.a], b = degree[edge.b];
    return a < b || (a == b && edge.a < edge.b) ? edge : Edge{edge.b, edge.a};
}

__global__ void count_degrees(const Edge *edges, int count, Lists lists) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= count)
        return;
    atomicAdd(&lists.degree[edges[i].a], 1);
    atomicAdd(&lists.degree[edges[i].b], 1);
}

__global__ void measure_lists(const Edge *edges, int count, Lists lists) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        atomicAdd(&lists.length[oriented(edges[i], lists.degree).a], 1);
}

// The lists may lie in any order, so a counter does for a scan. Each is filled from its end.
__global__ void place_lists(int vertex_count, Lists lists) {
    const int v = blockIdx.x * THREADS + threadIdx.x;
    if (v < vertex_count)
        lists.start[v] = atomicAdd(lists.used, lists.length[v]) + lists.length[v];
}

__global__ void fill_lists(const Edge *edges, int count, Lists lists) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= count)
        return;
    const Edge edge = oriented(edges[i], lists.degree);
    lists.targets[atomicSub(&lists.start[edge.a], 1) - 1] = edge.b;
}

__global__ void intersect(const Edge *edges, int count, Lists lists, unsigned long long *total) {
    const int e = blockIdx.x * THREADS + threadIdx.x;
    if (e >= count)
        return;
    const Edge edge = edges[e];
    const int *a = lists.targets + lists.start[edge.a], *b = lists.targets + lists.start[edge.b];
    const int a_length = lists.length[edge.a], b_length = lists.length[edge.b];
    unsigned long long found = 0;
    for (int i = 0; i < a_length; i++) {
        const int corner = a[i];
        for (int k = 0; k < b_length; k++)
            found += b[k] == corner;
    }
    atomicAdd(total, found);
}

long long count_triangles(const Edge *edges, int edge_count, int vertex_count) {
    int *memory;
    unsigned long long *total, triangles;
    const int counters = 3 * vertex_count + 1;
    CHECK(cudaMalloc(&memory, sizeof(int) * (counters + edge_count)));
    CHECK(cudaMalloc(&total, sizeof *total));
    CHECK(cudaMemset(memory, 0, sizeof(int) * counters));
    CHECK(cudaMemset(total, 0, sizeof *total));
    const Lists lists = {memory, memory + vertex_count, memory + 2 * vertex_count,
                         memory + 3 * vertex_count, memory + counters};

    count_degrees<<<blocks_for(edge_count), THREADS>>>(edges, edge_count, lists);
    measure_lists<<<blocks_for(edge_count), THREADS>>>(edges, edge_count, lists);
    place_lists<<<blocks_for(vertex_count), THREADS>>>(vertex_count, lists);
    fill_lists<<<blocks_for(edge_count), THREADS>>>(edges, edge_count, lists);
    intersect<<<blocks_for(edge_count), THREADS>>>(edges, edge_count, lists, total);

    CHECK(cudaMemcpy(&triangles, total, sizeof triangles, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(total));
    CHECK(cudaFree(memory));
    return triangles;
}
