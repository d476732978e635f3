// Another answer: ballots count the hits, a block makes each child, and an atomicMax finds the
// fittest, which takes the last child's place.
constexpr int SIZE = 50, GENERATIONS = 30, NUDGE = 20;

__global__ void score(Population population, Samples samples, int *fitness) {
    const int individual = blockIdx.x * blockDim.y + threadIdx.y;
    if (individual >= population.size)
        return;
    const int *genes = population.genes + individual * population.length;
    int right = 0;
    for (int first = 0; first < samples.count; first += 32) {
        const int i = first + threadIdx.x;
        bool agrees = false;
        if (i < samples.count) {
            int sum = 100 * genes[samples.features];
            for (int j = 0; j < samples.features; j++)
                sum += genes[j] * samples.x[j * samples.count + i];
            agrees = (sum > 0) == samples.label[i];
        }
        right += __popc(__ballot_sync(~0u, agrees));
    }
    if (threadIdx.x == 0)
        fitness[individual] = right;
}

__device__ unsigned long long standing(const int *fitness, int individual) {
    return (unsigned long long)fitness[individual] << 32 | (INT_MAX - individual);
}

__device__ int holder(unsigned long long key) {
    return INT_MAX - int(key & INT_MAX);
}

__global__ void compete(const int *fitness, int size, Dice dice, int *parents) {
    const int child = blockIdx.x * blockDim.y + threadIdx.y, p = threadIdx.x;
    if (child >= size)
        return;
    unsigned long long top = 0;
    for (int k = 0; k < TOURNAMENT; k++)
        top = max(top,
                  standing(fitness, dice.roll(child, SELECTION_SLOT + p * TOURNAMENT + k, size)));
    parents[2 * child + p] = holder(top);
}

__global__ void inherit(Population population, const int *parents, Dice dice, Population children) {
    const int child = blockIdx.x, j = threadIdx.x;
    const int parent = parents[2 * child + dice.roll(child, CROSSOVER_SLOT + j, 2)];
    children.genes[child * children.length + j] = population.genes[parent * population.length + j];
}

__global__ void sow(Population population, Dice dice) {
    population.genes[blockIdx.x * population.length + threadIdx.x] =
        dice.roll(blockIdx.x, FREE_SLOT + threadIdx.x, 2 * MAX_GENE + 1) - MAX_GENE;
}

__global__ void mutate(Population population, Dice dice) {
    const int slot = FREE_SLOT + 2 * threadIdx.x;
    int &gene = population.genes[blockIdx.x * population.length + threadIdx.x];
    if (dice.roll(blockIdx.x, slot, 4) == 0)
        gene = max(-MAX_GENE,
                   min(MAX_GENE, gene + dice.roll(blockIdx.x, slot + 1, 2 * NUDGE + 1) - NUDGE));
}

__global__ void copy_fittest(Population population, const int *fitness, int *genome) {
    __shared__ unsigned long long top;
    if (threadIdx.x == 0)
        top = 0;
    __syncthreads();
    atomicMax(&top, standing(fitness, threadIdx.x));
    __syncthreads();
    if (int(threadIdx.x) < population.length)
        genome[threadIdx.x] = population.genes[holder(top) * population.length + threadIdx.x];
}

void evaluate(Population population, Samples samples, int *fitness) {
    score<<<(population.size + 2) / 3, dim3(32, 3)>>>(population, samples, fitness);
}

void select_parents(const int *fitness, int size, Dice dice, int *parents) {
    compete<<<(size + 47) / 48, dim3(2, 48)>>>(fitness, size, dice, parents);
}

void cross_over(Population population, const int *parents, Dice dice, Population children) {
    inherit<<<population.size, population.length>>>(population, parents, dice, children);
}

void evolve(Samples samples, uint32_t seed, int *best) {
    const int length = samples.features + 1;
    int *memory;
    CHECK(cudaMalloc(&memory, sizeof(int) * SIZE * (3 + 2 * length)));
    int *fitness = memory, *parents = memory + SIZE;
    const Population pools[2] = {{SIZE, length, memory + 3 * SIZE},
                                 {SIZE, length, memory + (3 + length) * SIZE}};
    sow<<<SIZE, length>>>(pools[0], Dice{seed, 0});
    evaluate(pools[0], samples, fitness);
    for (uint32_t generation = 1; generation <= GENERATIONS; generation++) {
        const Dice dice = {seed, generation};
        const Population old = pools[1 - generation % 2], young = pools[generation % 2];
        select_parents(fitness, SIZE, dice, parents);
        cross_over(old, parents, dice, young);
        mutate<<<SIZE, length>>>(young, dice);
        copy_fittest<<<1, SIZE>>>(old, fitness, young.genes + (SIZE - 1) * length);
        evaluate(young, samples, fitness);
    }
    copy_fittest<<<1, SIZE>>>(pools[GENERATIONS % 2], fitness, best);
    CHECK(cudaFree(memory));
}
