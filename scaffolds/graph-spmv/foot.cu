#include <map>
#include <string>

namespace scaffold {

constexpr int SOURCE = 0, ROUNDS = 10;

// An Op that the answer has not seen, with state, a zero that is not 0, and an X that is no Value.
struct Largest {
    using Value = long long;
    long long scale;
    __device__ Value zero() const {
        return LLONG_MIN;
    }
    __device__ Value add(Value a, Value b) const {
        return a > b ? a : b;
    }
    __device__ Value multiply(int row, int weight, int2 x) const {
        return row - scale * weight * x.x - x.y;
    }
};

static std::vector<void *> allocations;

template <typename T> static T *to_device(const std::vector<T> &values) {
    T *copy;
    CHECK(cudaMalloc(&copy, sizeof(T) * values.size()));
    CHECK(cudaMemcpy(copy, values.data(), sizeof(T) * values.size(), cudaMemcpyHostToDevice));
    allocations.push_back(copy);
    return copy;
}

template <typename T> static std::vector<T> to_host(const T *values, int count) {
    std::vector<T> copy(count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(copy.data(), values, sizeof(T) * count, cudaMemcpyDeviceToHost));
    return copy;
}

static void insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(2);
}

static Matrix read_graph(bool both_ways) {
    int size, edges;
    insist(scanf("%d %d", &size, &edges) == 2 && size > 0 && edges > 0,
           "the input must start with the numbers of vertices and edges");
    std::vector<std::map<int, int>> rows(size);
    for (int from, to, weight; edges--;) {
        insist(scanf("%d %d %d", &from, &to, &weight) == 3 && from != to && from >= 0 &&
                   from < size && to >= 0 && to < size && weight >= 1 && weight <= 1000,
               "an edge is two different vertices and a weight from 1 to 1000");
        rows[to][from] = weight;
        if (both_ways)
            rows[from][to] = weight;
    }
    std::vector<int> start = {0}, column, weight, out_degree(size);
    for (const auto &row : rows) {
        for (const auto &entry : row) {
            column.push_back(entry.first);
            weight.push_back(entry.second);
            out_degree[entry.first]++;
        }
        start.push_back(column.size());
    }
    return {size, to_device(start), to_device(column), to_device(weight), to_device(out_degree)};
}

template <typename T> static void print_integers(const T *values, int count, T none) {
    int vertex = 0;
    for (T value : to_host(values, count))
        printf("vertex %d %s\n", vertex++, value == none ? "none" : std::to_string(value).c_str());
}

static void run_product(Matrix graph) {
    std::vector<int2> x;
    for (int vertex = 0; vertex < graph.size; vertex++)
        x.push_back(make_int2(1 + vertex % 7, vertex));
    long long *y = to_device(std::vector<long long>(graph.size, 77));
    const int2 *input = scaffold::to_device(x); // the answer may have a to_device too
    spmv(graph, Largest{1000000000}, input, y);
    print_integers(y, graph.size, LLONG_MIN);
}

static void run_page_rank(Matrix graph) {
    double *ranks = to_device(std::vector<double>(graph.size, 77));
    page_rank(graph, ROUNDS, ranks);
    int vertex = 0;
    for (double rank : to_host(ranks, graph.size))
        printf("vertex %d %.12f\n", vertex++, rank);
}

} // namespace scaffold

int main(int argc, char **argv) {
    const std::string job = argc == 2 ? argv[1] : "";
    scaffold::insist(job == "product" || job == "bfs" || job == "paths" || job == "pagerank" ||
                         job == "triangles",
                     "the argument is product, bfs, paths, pagerank or triangles");
    const Matrix graph = scaffold::read_graph(job == "triangles");
    if (job == "product") {
        scaffold::run_product(graph);
    } else if (job == "pagerank") {
        scaffold::run_page_rank(graph);
    } else {
        int *result = scaffold::to_device(std::vector<int>(graph.size, 77));
        if (job == "bfs")
            breadth_first(graph, scaffold::SOURCE, result);
        else if (job == "paths")
            shortest_paths(graph, scaffold::SOURCE, result);
        else
            count_triangles(graph, result);
        scaffold::print_integers(result, graph.size, UNREACHED);
    }
    for (void *allocation : scaffold::allocations)
        CHECK(cudaFree(allocation));
    return 0;
}
