// Each edge points to its end of higher degree. Then a triangle is found once, from its lowest
// corner, and no list is longer than the square root of twice the edges.
constexpr int THREADS = 128, WARPS = THREADS / 32, CHUNK = 512, SLOTS = 8 * CHUNK, EMPTY = -1;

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

// A hash set of 2^bits slots, in shared memory.
struct Set {
    int *slots, bits;

    __device__ int home(int vertex) const { return vertex * 0x9e3779b1u >> (32 - bits); }
    __device__ int after(int slot) const { return (slot + 1) & ((1 << bits) - 1); }
    __device__ void add(int vertex) const {
        for (int slot = home(vertex); atomicCAS(&slots[slot], EMPTY, vertex) != EMPTY;)
            slot = after(slot);
    }
    __device__ bool has(int vertex) const {
        int slot = home(vertex), found = slots[slot];
        while (found != vertex && found != EMPTY)
            found = slots[slot = after(slot)];
        return found == vertex;
    }
};

// A block puts one vertex's list into the set, and its warps look up the lists of those in it.
// Nothing needs sorting, and all reads of global memory are coalesced.
__global__ void intersect(Lists lists, unsigned long long *total) {
    __shared__ int slots[SLOTS];
    const int t = threadIdx.x, length = lists.length[blockIdx.x];
    if (length < 2)
        return;
    const int *own = lists.targets + lists.start[blockIdx.x];
    unsigned found = 0;
    for (int first = 0; first < length; first += CHUNK) {
        const int size = min(CHUNK, length - first);
        const Set set = {slots, 32 - __clz(8 * size - 1)};
        for (int i = t; i < 1 << set.bits; i += THREADS)
            slots[i] = EMPTY;
        __syncthreads();
        for (int i = t; i < size; i += THREADS)
            set.add(own[first + i]);
        __syncthreads();
        for (int i = t / 32; i < length; i += WARPS) {
            const int start = lists.start[own[i]], end = start + lists.length[own[i]];
            for (int k = start + t % 32; k < end; k += 32)
                found += set.has(lists.targets[k]);
        }
        __syncthreads();
    }
    for (int lanes = 16; lanes > 0; lanes /= 2)
        found += __shfl_down_sync(~0u, found, lanes);
    if (t % 32 == 0 && found)
        atomicAdd(total, static_cast<unsigned long long>(found));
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
    intersect<<<vertex_count, THREADS>>>(lists, total);

    CHECK(cudaMemcpy(&triangles, total, sizeof triangles, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(total));
    CHECK(cudaFree(memory));
    return triangles;
}
