// Another answer: lists take their places by an atomic counter, with no scan, and are sorted by
// counting smaller entries. Eight lanes share an edge, and search the longer list for the shorter.
constexpr int BLOCK = 192, LANES = 8;

struct Vertex {
    int degree, length, start, filled;
};

struct Totals {
    unsigned long long triangles;
    int placed;
};

__device__ int thread_number() {
    return blockIdx.x * BLOCK + threadIdx.x;
}

__device__ Edge pointed(Edge edge, const Vertex *vertices) {
    const int a = vertices[edge.a].degree, b = vertices[edge.b].degree;
    return a < b || (a == b && edge.a > edge.b) ? edge : Edge{edge.b, edge.a};
}

__global__ void count_degrees(const Edge *edges, int count, Vertex *vertices) {
    if (const int i = thread_number(); i < count) {
        atomicAdd(&vertices[edges[i].a].degree, 1);
        atomicAdd(&vertices[edges[i].b].degree, 1);
    }
}

__global__ void count_lengths(const Edge *edges, int count, Vertex *vertices) {
    if (const int i = thread_number(); i < count)
        atomicAdd(&vertices[pointed(edges[i], vertices).a].length, 1);
}

__global__ void place(Vertex *vertices, int count, Totals *totals) {
    if (const int i = thread_number(); i < count)
        vertices[i].start = atomicAdd(&totals->placed, vertices[i].length);
}

__global__ void fill(const Edge *edges, int count, Vertex *vertices, Edge *grouped) {
    if (const int i = thread_number(); i < count) {
        const Edge edge = pointed(edges[i], vertices);
        grouped[vertices[edge.a].start + atomicAdd(&vertices[edge.a].filled, 1)] = edge;
    }
}

__global__ void sort(const Edge *grouped, int count, const Vertex *vertices, int *lists) {
    if (const int i = thread_number(); i < count) {
        const Edge edge = grouped[i];
        const Vertex from = vertices[edge.a];
        int smaller = 0;
        for (int k = 0; k < from.length; k++)
            smaller += grouped[from.start + k].b < edge.b;
        lists[from.start + smaller] = edge.b;
    }
}

__global__ void intersect(const Edge *grouped, int count, const Vertex *vertices, const int *lists,
                          Totals *totals) {
    unsigned long long found = 0;
    for (int i = thread_number() / LANES; i < count; i += gridDim.x * BLOCK / LANES) {
        const Vertex a = vertices[grouped[i].a], b = vertices[grouped[i].b];
        const Vertex few = a.length < b.length ? a : b, many = a.length < b.length ? b : a;
        for (int k = threadIdx.x % LANES; k < few.length; k += LANES) {
            const int wanted = lists[few.start + k];
            const int *at = lists + many.start;
            for (int left = many.length; left > 1; left -= left / 2)
                at += at[left / 2] <= wanted ? left / 2 : 0;
            found += *at == wanted;
        }
    }
    for (int bit = 1; bit < 32; bit *= 2)
        found += __shfl_xor_sync(~0u, found, bit);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&totals->triangles, found);
}

long long count_triangles(const Edge *edges, int edge_count, int vertex_count) {
    const size_t zeroed = sizeof(Totals) + sizeof(Vertex) * vertex_count;
    Totals *totals, result;
    CHECK(cudaMalloc(&totals, zeroed + (sizeof(Edge) + sizeof(int)) * edge_count));
    CHECK(cudaMemset(totals, 0, zeroed));
    Vertex *vertices = reinterpret_cast<Vertex *>(totals + 1);
    Edge *grouped = reinterpret_cast<Edge *>(vertices + vertex_count);
    int *lists = reinterpret_cast<int *>(grouped + edge_count);

    const int blocks = edge_count / BLOCK + 1;
    count_degrees<<<blocks, BLOCK>>>(edges, edge_count, vertices);
    count_lengths<<<blocks, BLOCK>>>(edges, edge_count, vertices);
    place<<<vertex_count / BLOCK + 1, BLOCK>>>(vertices, vertex_count, totals);
    fill<<<blocks, BLOCK>>>(edges, edge_count, vertices, grouped);
    sort<<<blocks, BLOCK>>>(grouped, edge_count, vertices, lists);
    intersect<<<blocks, BLOCK>>>(grouped, edge_count, vertices, lists, totals);
    CHECK(cudaMemcpy(&result, totals, sizeof result, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(totals));
    return result.triangles;
}
