#include <algorithm>

namespace scaffold {

static void insist(bool holds, const char *complaint) {
    stop_on_error(holds ? nullptr : complaint, __FILE__, __LINE__);
}

static std::vector<int> read_for_all(int count, int rank) {
    std::vector<int> values(count);
    if (rank == 0)
        for (int &value : values)
            insist(scanf("%d", &value) == 1, "the input has too few values");
    MPI_Bcast(values.data(), count, MPI_INT, 0, MPI_COMM_WORLD);
    return values;
}

// Column by column: the features, then the labels. What lies outside the test set is left out.
static std::vector<int> columns_of(const std::vector<int> &table, int columns, Shard shard) {
    const long total = table.size() / columns,
               end = std::min(total, long(shard.first) + shard.count);
    std::vector<int> cells;
    for (int column = 0; column < columns; column++)
        for (long sample = std::max(shard.first, 0); sample < end; sample++)
            cells.push_back(table[sample * columns + column]);
    return cells;
}

static int *to_device(const std::vector<int> &values) {
    int *copy = nullptr;
    if (values.empty())
        return copy;
    CHECK(cudaMalloc(&copy, sizeof(int) * values.size()));
    CHECK(cudaMemcpy(copy, values.data(), sizeof(int) * values.size(), cudaMemcpyHostToDevice));
    return copy;
}

static ncclComm_t join(int rank, int ranks) {
    int devices;
    CHECK(cudaGetDeviceCount(&devices));
    CHECK(cudaSetDevice(rank % devices));
    ncclUniqueId id;
    if (rank == 0)
        CHECK(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    ncclComm_t comm;
    CHECK(ncclCommInitRank(&comm, ranks, id, rank));
    return comm;
}

// Prints nothing if the shards are right.
static void check_shards(int total, int ranks) {
    long next = 0;
    for (int rank = 0; rank < ranks; rank++) {
        const Shard shard = shard_of(total, rank, ranks);
        if (shard.count && shard.first != next)
            printf("shard %d starts at sample %d, not %ld\n", rank, shard.first, next);
        if (shard.count < total / ranks || shard.count > (total + ranks - 1) / ranks)
            printf("shard %d has %d of %d samples, which is no even share\n", rank, shard.count,
                   total);
        next += shard.count;
    }
    if (next != total)
        printf("shards hold %ld samples, not %d\n", next, total);
}

static void print_matrix(const int *confusion, int classes, int total) {
    std::vector<int> counts(classes * classes);
    CHECK(
        cudaMemcpy(counts.data(), confusion, sizeof(int) * counts.size(), cudaMemcpyDeviceToHost));
    long right = 0;
    for (int truth = 0; truth < classes; truth++) {
        printf("class %d:", truth);
        for (int guess = 0; guess < classes; guess++)
            printf(" %d", counts[truth * classes + guess]);
        printf("\n");
        right += counts[truth * classes + truth];
    }
    printf("right %ld of %d\n", right, total);
}

} // namespace scaffold

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const std::vector<int> sizes = scaffold::read_for_all(3, rank);
    const int total = sizes[0], classes = sizes[1], features = sizes[2];
    scaffold::insist(total > 0 && classes > 0 && classes <= MAX_CLASSES && features > 0 &&
                         features <= MAX_FEATURES,
                     "the input must start with the numbers of samples, classes and features");
    const std::vector<int> model = scaffold::read_for_all(classes * features, rank);
    const std::vector<int> cells =
        scaffold::columns_of(scaffold::read_for_all(total * (features + 1), rank), features + 1,
                             shard_of(total, rank, ranks));
    if (rank == 0)
        scaffold::check_shards(total, ranks);

    const ncclComm_t comm = scaffold::join(rank, ranks);
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    const int count = cells.size() / (features + 1);
    int *weights = scaffold::to_device(model), *shard = scaffold::to_device(cells);
    int *confusion = scaffold::to_device(std::vector<int>(classes * classes, 7777));
    CHECK(cudaDeviceSynchronize());

    evaluate({rank, ranks, classes, features, weights, count, shard, shard + features * count, comm,
              stream},
             confusion);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    if (rank == 0)
        scaffold::print_matrix(confusion, classes, total);

    CHECK(ncclCommDestroy(comm));
    CHECK(cudaStreamDestroy(stream));
    for (int *allocation : {weights, shard, confusion})
        CHECK(cudaFree(allocation));
    MPI_Finalize();
    return 0;
}
