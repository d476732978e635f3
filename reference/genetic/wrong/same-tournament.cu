// Rolls the same slots for both parents, so each child has one parent twice.
// expect: wrong_answer

constexpr int THREADS = 128, WARPS = THREADS / 32;
constexpr int SIZE = 48, GENERATIONS = 30, MUTATION_ODDS = 4, MAX_NUDGE = 20;

static int blocks_for(int count) { return (count + THREADS - 1) / THREADS; }

// A warp for each individual; its lanes read neighbouring samples.
__global__ void count_hits(Population population, Samples samples, int *fitness) {
    __shared__ int genomes[WARPS][MAX_FEATURES + 1];
    const int individual = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
    const int count = samples.count, features = samples.features;
    if (individual >= population.size)
        return;
    int *genome = genomes[threadIdx.x / 32], hits = 0;
    if (lane < population.length)
        genome[lane] = population.genes[individual * population.length + lane];
    __syncwarp();
    for (int i = lane; i < count; i += 32) {
        int score = 100 * genome[features];
        for (int j = 0; j < features; j++)
            score += genome[j] * samples.x[j * count + i];
        hits += (score > 0) == samples.label[i];
    }
    for (int lanes = 16; lanes > 0; lanes /= 2)
        hits += __shfl_down_sync(~0u, hits, lanes);
    if (lane == 0)
        fitness[individual] = hits;
}

void evaluate(Population population, Samples samples, int *fitness) {
    count_hits<<<blocks_for(32 * population.size), THREADS>>>(population, samples, fitness);
}

__device__ int fitter(const int *fitness, int a, int b) {
    return fitness[b] > fitness[a] || (fitness[b] == fitness[a] && b < a) ? b : a;
}

__global__ void hold_tournaments(const int *fitness, int size, Dice dice, int *parents) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= 2 * size)
        return;
    const int child = i / 2, slot = SELECTION_SLOT;
    int winner = dice.roll(child, slot, size);
    for (int k = 1; k < TOURNAMENT; k++)
        winner = fitter(fitness, winner, dice.roll(child, slot + k, size));
    parents[i] = winner;
}

void select_parents(const int *fitness, int size, Dice dice, int *parents) {
    hold_tournaments<<<blocks_for(2 * size), THREADS>>>(fitness, size, dice, parents);
}

__global__ void mix_genes(Population population, const int *parents, Dice dice, int *genes) {
    const int i = blockIdx.x * THREADS + threadIdx.x, length = population.length;
    const int child = i / length, j = i % length;
    if (child < population.size)
        genes[i] =
            population
                .genes[parents[2 * child + dice.roll(child, CROSSOVER_SLOT + j, 2)] * length + j];
}

void cross_over(Population population, const int *parents, Dice dice, Population children) {
    mix_genes<<<blocks_for(population.size * population.length), THREADS>>>(population, parents,
                                                                            dice, children.genes);
}

__global__ void scatter_genes(Population population, Dice dice) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < population.size * population.length)
        population.genes[i] = dice.roll(i, FREE_SLOT, 2 * MAX_GENE + 1) - MAX_GENE;
}

__global__ void mutate(Population population, Dice dice) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= population.size * population.length || dice.roll(i, FREE_SLOT + 1, MUTATION_ODDS))
        return;
    const int nudge = dice.roll(i, FREE_SLOT + 2, 2 * MAX_NUDGE + 1) - MAX_NUDGE;
    population.genes[i] = min(max(population.genes[i] + nudge, -MAX_GENE), MAX_GENE);
}

// One warp.
__global__ void copy_fittest(Population population, const int *fitness, int *genome) {
    const int lane = threadIdx.x;
    int best = 0;
    for (int i = lane; i < population.size; i += 32)
        best = fitter(fitness, best, i);
    for (int lanes = 16; lanes > 0; lanes /= 2)
        best = fitter(fitness, best, __shfl_xor_sync(~0u, best, lanes));
    if (lane < population.length)
        genome[lane] = population.genes[best * population.length + lane];
}

void evolve(Samples samples, uint32_t seed, int *best) {
    const int length = samples.features + 1, genes = SIZE * length;
    int *fitness;
    CHECK(cudaMalloc(&fitness, sizeof(int) * (3 * SIZE + 2 * genes)));
    int *parents = fitness + SIZE;
    Population now = {SIZE, length, parents + 2 * SIZE}, next = {SIZE, length, now.genes + genes};

    scatter_genes<<<blocks_for(genes), THREADS>>>(now, Dice{seed, 0});
    evaluate(now, samples, fitness);
    for (uint32_t generation = 1; generation <= GENERATIONS; generation++) {
        const Dice dice = {seed, generation};
        select_parents(fitness, SIZE, dice, parents);
        cross_over(now, parents, dice, next);
        mutate<<<blocks_for(genes), THREADS>>>(next, dice);
        // The fittest lives on unchanged, in the first child's place.
        copy_fittest<<<1, 32>>>(now, fitness, next.genes);
        int *const spent = now.genes;
        now.genes = next.genes;
        next.genes = spent;
        evaluate(now, samples, fitness);
    }
    copy_fittest<<<1, 32>>>(now, fitness, best);
    CHECK(cudaFree(fitness));
}
