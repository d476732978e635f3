// Another answer: four lanes for each row shuffle under a mask of their own, lanes beyond the last
// row leave early, and the searches look for a change only after every second round.
constexpr int BLOCK = 96, LANES = 4;

static int blocks_for(int threads) {
    return (threads + BLOCK - 1) / BLOCK;
}
__device__ int thread_number() {
    return blockIdx.x * BLOCK + threadIdx.x;
}

template <typename T> struct Buffer {
    T *at;
    explicit Buffer(int count) {
        CHECK(cudaMalloc(&at, sizeof(T) * count));
    }
    Buffer(const Buffer &) = delete;
    ~Buffer() {
        CHECK(cudaFree(at));
    }
};

template <typename Op, typename X>
__global__ void product(Matrix matrix, Op op, const X *x, typename Op::Value *y) {
    const int row = thread_number() / LANES, lane = threadIdx.x % LANES;
    const unsigned team = ((1u << LANES) - 1) << (threadIdx.x % 32 - lane);
    if (row >= matrix.size)
        return;
    auto sum = op.zero();
    for (int i = matrix.start[row + 1] - 1 - lane; i >= matrix.start[row]; i -= LANES)
        sum = op.add(op.multiply(row, matrix.weight[i], x[matrix.column[i]]), sum);
    for (int bit = 1; bit < LANES; bit *= 2)
        sum = op.add(sum, __shfl_xor_sync(team, sum, bit));
    if (lane == LANES - 1)
        y[row] = sum;
}

template <typename Op, typename X>
void spmv(Matrix matrix, Op op, const X *x, typename Op::Value *y) {
    product<<<blocks_for(matrix.size * LANES), BLOCK>>>(matrix, op, x, y);
}

template <bool weighted> struct Nearest {
    using Value = int;
    __device__ int zero() const {
        return UNREACHED;
    }
    __device__ int add(int a, int b) const {
        return min(a, b);
    }
    __device__ int multiply(int, int weight, int x) const {
        return x == UNREACHED ? x : x + (weighted ? weight : 1);
    }
};

__global__ void keep_nearer(int size, const int *offers, int *distances, int *changed) {
    if (const int i = thread_number(); i < size && offers[i] < distances[i]) {
        distances[i] = offers[i];
        *changed = 1;
    }
}

template <bool weighted> static void search(Matrix graph, int source, int *distances) {
    std::vector<int> first(graph.size, UNREACHED);
    first[source] = 0;
    CHECK(cudaMemcpy(distances, first.data(), sizeof(int) * graph.size, cudaMemcpyDefault));
    Buffer<int> offers(graph.size), flag(1);
    for (int changed = 1; changed;) {
        CHECK(cudaMemset(flag.at, 0, sizeof(int)));
        for (int round = 0; round < 2; round++) {
            spmv(graph, Nearest<weighted>{}, distances, offers.at);
            keep_nearer<<<blocks_for(graph.size), BLOCK>>>(graph.size, offers.at, distances,
                                                           flag.at);
        }
        CHECK(cudaMemcpy(&changed, flag.at, sizeof changed, cudaMemcpyDefault));
    }
}

void breadth_first(Matrix graph, int source, int *hops) {
    search<false>(graph, source, hops);
}

void shortest_paths(Matrix graph, int source, int *distances) {
    search<true>(graph, source, distances);
}

template <typename T> struct Sum {
    using Value = T;
    __device__ T zero() const {
        return 0;
    }
    __device__ T add(T a, T b) const {
        return a + b;
    }
    __device__ T multiply(int, int, T x) const {
        return x;
    }
};

// Turns what each vertex received into its rank, and its rank into what it sends. With nothing
// stranded before, it sets the first ranks.
__global__ void settle(Matrix graph, const double *before, double *ranks, double *shares,
                       double *stranded) {
    const int i = thread_number(), n = graph.size;
    if (i >= n)
        return;
    ranks[i] = before ? (1 - DAMPING + DAMPING * *before) / n + DAMPING * ranks[i] : 1.0 / n;
    if (graph.out_degree[i])
        shares[i] = ranks[i] / graph.out_degree[i];
    else
        atomicAdd(stranded, ranks[i]);
}

void page_rank(Matrix graph, int rounds, double *ranks) {
    Buffer<double> shares(graph.size), stranded(rounds + 1);
    CHECK(cudaMemset(stranded.at, 0, sizeof(double) * (rounds + 1)));
    const int blocks = blocks_for(graph.size);
    settle<<<blocks, BLOCK>>>(graph, nullptr, ranks, shares.at, stranded.at);
    for (double *sum = stranded.at; sum < stranded.at + rounds; sum++) {
        spmv(graph, Sum<double>{}, shares.at, ranks);
        settle<<<blocks, BLOCK>>>(graph, sum, ranks, shares.at, sum + 1);
    }
}

// Counts the common neighbours below the sender, so each triangle comes once.
struct Common : Sum<int> {
    Matrix graph;
    __device__ int multiply(int row, int, int sender) const {
        int common = 0, a = graph.start[row], b = graph.start[sender];
        while (b < graph.start[sender + 1] && graph.column[a] < sender) {
            const int mine = graph.column[a], theirs = graph.column[b];
            common += mine == theirs;
            a += mine <= theirs;
            b += theirs <= mine;
        }
        return common;
    }
};

__global__ void number(int size, int *numbers) {
    if (const int i = thread_number(); i < size)
        numbers[i] = i;
}

void count_triangles(Matrix graph, int *triangles) {
    Buffer<int> numbers(graph.size);
    number<<<blocks_for(graph.size), BLOCK>>>(graph.size, numbers.at);
    spmv(graph, Common{{}, graph}, numbers.at, triangles);
}
