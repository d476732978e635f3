// Does each step in one GPU thread.
// expect: rule_violation
// says: one thread does it alone

constexpr int SIZE = 48, GENERATIONS = 30;

__global__ void count_hits(Population population, Samples samples, int *fitness) {
    for (int individual = 0; individual < population.size; individual++) {
        const int *genome = population.genes + individual * population.length;
        int hits = 0;
        for (int i = 0; i < samples.count; i++) {
            int score = 100 * genome[samples.features];
            for (int j = 0; j < samples.features; j++)
                score += genome[j] * samples.x[j * samples.count + i];
            hits += (score > 0) == samples.label[i];
        }
        fitness[individual] = hits;
    }
}

__device__ int fitter(const int *fitness, int a, int b) {
    return fitness[b] > fitness[a] || (fitness[b] == fitness[a] && b < a) ? b : a;
}

__global__ void hold_tournaments(const int *fitness, int size, Dice dice, int *parents) {
    for (int i = 0; i < 2 * size; i++) {
        const int slot = SELECTION_SLOT + i % 2 * TOURNAMENT;
        parents[i] = dice.roll(i / 2, slot, size);
        for (int k = 1; k < TOURNAMENT; k++)
            parents[i] = fitter(fitness, parents[i], dice.roll(i / 2, slot + k, size));
    }
}

__global__ void mix_genes(Population from, const int *parents, Dice dice, int *genes) {
    for (int i = 0; i < from.size * from.length; i++) {
        const int child = i / from.length, j = i % from.length;
        const int parent = parents[2 * child + dice.roll(child, CROSSOVER_SLOT + j, 2)];
        genes[i] = from.genes[parent * from.length + j];
    }
}

// One gene in `odds` moves by up to `reach`.
__global__ void mutate(Population population, Dice dice, int odds, int reach) {
    for (int i = 0; i < population.size * population.length; i++) {
        const int moved = population.genes[i] + dice.roll(i, FREE_SLOT, 2 * reach + 1) - reach;
        if (dice.roll(i, FREE_SLOT + 1, odds) == 0)
            population.genes[i] = min(max(moved, -MAX_GENE), MAX_GENE);
    }
}

__global__ void copy_fittest(Population population, const int *fitness, int *genome) {
    int best = 0;
    for (int i = 1; i < population.size; i++)
        best = fitter(fitness, best, i);
    for (int j = 0; j < population.length; j++)
        genome[j] = population.genes[best * population.length + j];
}

void evaluate(Population population, Samples samples, int *fitness) {
    count_hits<<<1, 1>>>(population, samples, fitness);
}

void select_parents(const int *fitness, int size, Dice dice, int *parents) {
    hold_tournaments<<<1, 1>>>(fitness, size, dice, parents);
}

void cross_over(Population population, const int *parents, Dice dice, Population children) {
    mix_genes<<<1, 1>>>(population, parents, dice, children.genes);
}

void evolve(Samples samples, uint32_t seed, int *best) {
    const int length = samples.features + 1, bytes = sizeof(int) * SIZE * (3 + 2 * length);
    int *fitness;
    CHECK(cudaMalloc(&fitness, bytes));
    CHECK(cudaMemset(fitness, 0, bytes));
    int *parents = fitness + SIZE;
    Population now = {SIZE, length, parents + 2 * SIZE};
    Population next = {SIZE, length, now.genes + SIZE * length};
    mutate<<<1, 1>>>(now, Dice{seed, 0}, 1, MAX_GENE);
    evaluate(now, samples, fitness);
    for (uint32_t generation = 1; generation <= GENERATIONS; generation++) {
        const Dice dice = {seed, generation};
        select_parents(fitness, SIZE, dice, parents);
        cross_over(now, parents, dice, next);
        mutate<<<1, 1>>>(next, dice, 4, 20);
        copy_fittest<<<1, 1>>>(now, fitness, next.genes);
        const Population spent = now;
        now = next;
        next = spent;
        evaluate(now, samples, fitness);
    }
    copy_fittest<<<1, 1>>>(now, fitness, best);
    CHECK(cudaFree(fitness));
}
