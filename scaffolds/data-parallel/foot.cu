namespace scaffold {

constexpr int STEPS = 12;
constexpr double RATE = 0.5;

struct Table {
    int samples, features;
    std::vector<double> cells; // for each sample, its features and then its target
};

static void insist(bool holds, const char *complaint) {
    stop_on_error(holds ? nullptr : complaint, __FILE__, __LINE__);
}

static Table read_table(int rank) {
    int size[2] = {0, 0};
    if (rank == 0)
        insist(scanf("%d %d", &size[0], &size[1]) == 2 && size[0] > 0 && size[1] > 0,
               "the input must start with the numbers of samples and features");
    MPI_Bcast(size, 2, MPI_INT, 0, MPI_COMM_WORLD);
    Table table = {size[0], size[1], std::vector<double>(size[0] * (size[1] + 1))};
    if (rank == 0)
        for (double &cell : table.cells)
            insist(scanf("%lf", &cell) == 1, "the input has too few values");
    MPI_Bcast(table.cells.data(), static_cast<int>(table.cells.size()), MPI_DOUBLE, 0,
              MPI_COMM_WORLD);
    return table;
}

// Samples rank, rank + ranks, and so on, column by column: the features, then the targets.
static std::vector<double> shard_of(const Table &table, int rank, int ranks) {
    std::vector<double> shard;
    for (int column = 0; column <= table.features; column++)
        for (int sample = rank; sample < table.samples; sample += ranks)
            shard.push_back(table.cells[sample * (table.features + 1) + column]);
    return shard;
}

static double *to_device(const std::vector<double> &values) {
    double *copy = nullptr;
    if (values.empty())
        return copy;
    const size_t bytes = sizeof(double) * values.size();
    CHECK(cudaMalloc(&copy, bytes));
    CHECK(cudaMemcpy(copy, values.data(), bytes, cudaMemcpyHostToDevice));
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

static void train(const Worker &worker) {
    for (int step = 1; step <= STEPS; step++) {
        const double loss = train_step(worker, RATE);
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());
        printf("step %d loss %.9f\n", step, loss);
    }
    std::vector<double> weights(worker.features);
    CHECK(cudaMemcpy(weights.data(), worker.weights, sizeof(double) * weights.size(),
                     cudaMemcpyDeviceToHost));
    for (int j = 0; j < worker.features; j++)
        printf("weight %d %.9f\n", j, weights[j]);
}

} // namespace scaffold

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const scaffold::Table table = scaffold::read_table(rank);

    Worker worker;
    worker.comm = scaffold::join(rank, ranks);
    CHECK(cudaStreamCreate(&worker.stream));
    worker.features = table.features;
    worker.total = table.samples;
    worker.count = (table.samples - rank + ranks - 1) / ranks;
    double *shard = scaffold::to_device(scaffold::shard_of(table, rank, ranks));
    worker.x = shard;
    worker.y = shard + worker.features * worker.count;
    worker.weights = scaffold::to_device(std::vector<double>(worker.features));
    worker.scratch = scaffold::to_device(std::vector<double>(worker.count + worker.features + 1));
    CHECK(cudaDeviceSynchronize());

    scaffold::train(worker);

    CHECK(ncclCommDestroy(worker.comm));
    CHECK(cudaStreamDestroy(worker.stream));
    CHECK(cudaFree(worker.scratch));
    CHECK(cudaFree(worker.weights));
    CHECK(cudaFree(shard));
    MPI_Finalize();
    return 0;
}
