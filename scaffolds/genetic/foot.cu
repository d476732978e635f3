#include <string>

namespace scaffold {

static std::vector<int *> allocations;

static void insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(2);
}

static int *to_device(const std::vector<int> &values) {
    int *copy;
    CHECK(cudaMalloc(&copy, sizeof(int) * values.size()));
    CHECK(cudaMemcpy(copy, values.data(), sizeof(int) * values.size(), cudaMemcpyHostToDevice));
    allocations.push_back(copy);
    return copy;
}

static int *output(int count) { return to_device(std::vector<int>(count, 7777)); }

// Each row starts with its name and number.
static void print_rows(const char *name, const int *values, int rows, int columns) {
    std::vector<int> copy(rows * columns);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(copy.data(), values, sizeof(int) * copy.size(), cudaMemcpyDeviceToHost));
    for (int row = 0; row < rows; row++) {
        printf("%s %d:", name, row);
        for (int column = 0; column < columns; column++)
            printf(" %d", copy[row * columns + column]);
        printf("\n");
    }
}

static Samples read_samples(int count, int features) {
    std::vector<int> x(count * features), label(count);
    for (int i = 0; i < count; i++)
        for (int j = 0; j <= features; j++)
            insist(scanf("%d", j < features ? &x[j * count + i] : &label[i]) == 1,
                   "the input has too few values");
    return {count, features, to_device(x), to_device(label)};
}

// Each operator is tried on input of its own, so that a mistake in one does not fail the others.
static int *drawn(uint32_t seed, int rows, int columns, int least, int most) {
    std::vector<int> values;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            values.push_back(least + Dice{seed, 0}.roll(row, column, most - least + 1));
    return to_device(values);
}

static void try_operator(const std::string &job, Samples samples, uint32_t seed, int size) {
    const int length = samples.features + 1;
    const Population population = {size, length, drawn(seed, size, length, -MAX_GENE, MAX_GENE)};
    const Dice dice = {seed, 1};
    int *result = output(size * length);
    if (job == "fitness") {
        // A genome of zeros gives every sample a score of exactly 0.
        CHECK(cudaMemset(population.genes, 0, sizeof(int) * length));
        evaluate(population, samples, result);
        print_rows("individual", result, size, 1);
    } else if (job == "selection") {
        select_parents(drawn(seed + 1, size, 1, 0, 4), size, dice, result);
        print_rows("child", result, size, 2);
    } else {
        cross_over(population, drawn(seed + 2, size, 2, 0, size - 1), dice, {size, length, result});
        print_rows("child", result, size, length);
    }
}

} // namespace scaffold

int main(int argc, char **argv) {
    const std::string job = argc == 2 ? argv[1] : "";
    scaffold::insist(job == "fitness" || job == "selection" || job == "crossover" ||
                         job == "evolve",
                     "the argument is fitness, selection, crossover or evolve");
    int seed, size, count, features;
    scaffold::insist(
        scanf("%d %d %d %d", &seed, &size, &count, &features) == 4 && size > 0 && count > 0 &&
            features > 0 && features <= MAX_FEATURES,
        "the input must start with a seed and the numbers of individuals, samples and features");
    const Samples samples = scaffold::read_samples(count, features);
    if (job == "evolve") {
        int *best = scaffold::output(2 * (features + 1));
        evolve(samples, seed, best);
        evolve(samples, seed, best + features + 1);
        scaffold::print_rows("genome", best, 2, features + 1);
    } else {
        scaffold::try_operator(job, samples, seed, size);
    }
    for (int *allocation : scaffold::allocations)
        CHECK(cudaFree(allocation));
    return 0;
}
