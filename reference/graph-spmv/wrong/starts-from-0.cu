// Starts each row's sum from 0, not from the Op's own zero.
// expect: wrong_answer

// Eight lanes share a row: their reads are coalesced, and short rows leave few of them idle.
constexpr int THREADS = 128, LANES = 8;

static int blocks_for(int count) { return (count + THREADS - 1) / THREADS; }

template <typename T> struct Buffer {
    T *values;
    explicit Buffer(int count) { CHECK(cudaMalloc(&values, sizeof(T) * count)); }
    Buffer(const Buffer &) = delete;
    ~Buffer() { cudaFree(values); }
};

template <typename Op, typename X>
__global__ void multiply_rows(Matrix matrix, Op op, const X *x, typename Op::Value *y) {
    const int row = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    typename Op::Value sum = 0;
    // Lanes beyond the last row stay, because the shuffles need the whole warp.
    if (row < matrix.size)
        for (int k = matrix.start[row] + lane; k < matrix.start[row + 1]; k += LANES)
            sum = op.add(sum, op.multiply(row, matrix.weight[k], x[matrix.column[k]]));
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        sum = op.add(sum, __shfl_xor_sync(~0u, sum, distance));
    if (row < matrix.size && lane == 0)
        y[row] = sum;
}

template <typename Op, typename X>
void spmv(Matrix matrix, Op op, const X *x, typename Op::Value *y) {
    multiply_rows<<<blocks_for(matrix.size * LANES), THREADS>>>(matrix, op, x, y);
}

struct MinPlus {
    using Value = int;
    bool weighted;
    __device__ int zero() const { return UNREACHED; }
    __device__ int add(int a, int b) const { return min(a, b); }
    __device__ int multiply(int, int weight, int distance) const {
        return distance == UNREACHED ? UNREACHED : distance + (weighted ? weight : 1);
    }
};

__global__ void start_search(int size, int source, int *distances) {
    const int v = blockIdx.x * THREADS + threadIdx.x;
    if (v < size)
        distances[v] = v == source ? 0 : UNREACHED;
}

__global__ void take_offers(int size, const int *offers, int *distances, int *changed) {
    const int v = blockIdx.x * THREADS + threadIdx.x;
    if (v < size && offers[v] < distances[v]) {
        distances[v] = offers[v];
        atomicOr(changed, 1);
    }
}

static void search(Matrix graph, MinPlus op, int source, int *distances) {
    const Buffer<int> offers(graph.size), flag(1);
    start_search<<<blocks_for(graph.size), THREADS>>>(graph.size, source, distances);
    for (int changed = 1; changed;) {
        CHECK(cudaMemset(flag.values, 0, sizeof(int)));
        spmv(graph, op, distances, offers.values);
        take_offers<<<blocks_for(graph.size), THREADS>>>(graph.size, offers.values, distances,
                                                         flag.values);
        CHECK(cudaMemcpy(&changed, flag.values, sizeof changed, cudaMemcpyDeviceToHost));
    }
}

void breadth_first(Matrix graph, int source, int *hops) { search(graph, {false}, source, hops); }

void shortest_paths(Matrix graph, int source, int *distances) {
    search(graph, {true}, source, distances);
}

struct Plus {
    using Value = double;
    __device__ double zero() const { return 0; }
    __device__ double add(double a, double b) const { return a + b; }
    __device__ double multiply(int, int, double share) const { return share; }
};

__global__ void start_ranks(int size, double *ranks) {
    const int v = blockIdx.x * THREADS + threadIdx.x;
    if (v < size)
        ranks[v] = 1.0 / size;
}

__global__ void share_out(Matrix graph, const double *ranks, double *shares, double *stranded) {
    const int v = blockIdx.x * THREADS + threadIdx.x;
    if (v >= graph.size)
        return;
    shares[v] = ranks[v] / max(graph.out_degree[v], 1);
    if (graph.out_degree[v] == 0)
        atomicAdd(stranded, ranks[v]);
}

__global__ void damp(int size, const double *stranded, double *ranks) {
    const int v = blockIdx.x * THREADS + threadIdx.x;
    if (v < size)
        ranks[v] = (1 - DAMPING) / size + DAMPING * (ranks[v] + *stranded / size);
}

void page_rank(Matrix graph, int rounds, double *ranks) {
    const Buffer<double> shares(graph.size), stranded(1);
    const int blocks = blocks_for(graph.size);
    start_ranks<<<blocks, THREADS>>>(graph.size, ranks);
    for (int round = 0; round < rounds; round++) {
        CHECK(cudaMemset(stranded.values, 0, sizeof(double)));
        share_out<<<blocks, THREADS>>>(graph, ranks, shares.values, stranded.values);
        spmv(graph, Plus{}, shares.values, ranks);
        damp<<<blocks, THREADS>>>(graph.size, stranded.values, ranks);
    }
}

// Each vertex sends its name. The receiver counts their common neighbours below that name, so it
// sees each of its triangles once.
struct CommonNeighbours {
    using Value = int;
    Matrix graph;
    __device__ int zero() const { return 0; }
    __device__ int add(int a, int b) const { return a + b; }
    __device__ int multiply(int row, int, int sender) const {
        int common = 0, i = graph.start[row], k = graph.start[sender];
        for (const int end = graph.start[sender + 1]; k < end && graph.column[i] < sender;) {
            const int own = graph.column[i], theirs = graph.column[k];
            common += own == theirs;
            i += own <= theirs;
            k += theirs <= own;
        }
        return common;
    }
};

__global__ void name_vertices(int size, int *names) {
    const int v = blockIdx.x * THREADS + threadIdx.x;
    if (v < size)
        names[v] = v;
}

void count_triangles(Matrix graph, int *triangles) {
    const Buffer<int> names(graph.size);
    name_vertices<<<blocks_for(graph.size), THREADS>>>(graph.size, names.values);
    spmv(graph, CommonNeighbours{graph}, names.values, triangles);
}
