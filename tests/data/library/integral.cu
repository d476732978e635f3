// Another answer: one pass that scans the samples, not the areas, with shuffles. Each block draws a
// ticket, and waits for the running total of the ticket before it.
constexpr int BLOCK = 160, EACH = 3, TILE = BLOCK * EACH;

struct Link {
    double total;
    int ready;
};

__global__ void scan(const double *f, int points, double dx, double *integral, int *tickets,
                     Link *links) {
    __shared__ int tile;
    __shared__ double warps[BLOCK / 32], carried;
    if (threadIdx.x == 0)
        tile = atomicAdd(tickets, 1);
    __syncthreads();

    const int first = tile * TILE + threadIdx.x * EACH, end = min(first + EACH, points);
    double own = 0;
    for (int i = first; i < end; i++)
        own += f[i];
    double sum = own;
    for (int step = 1; step < 32; step *= 2) {
        const double lower = __shfl_up_sync(~0u, sum, step);
        if (threadIdx.x % 32 >= step)
            sum += lower;
    }
    if (threadIdx.x % 32 == 31)
        warps[threadIdx.x / 32] = sum;
    __syncthreads();
    for (int w = 0; w < threadIdx.x / 32; w++)
        sum += warps[w];

    if (threadIdx.x == BLOCK - 1) {
        while (tile > 0 && !atomicAdd(&links[tile].ready, 0)) {
        }
        __threadfence();
        carried = links[tile].total;
        links[tile + 1].total = carried + sum;
        __threadfence();
        atomicExch(&links[tile + 1].ready, 1);
    }
    __syncthreads();

    sum += carried - own;
    for (int i = first; i < end; i++) {
        sum += f[i];
        integral[i] = (sum - (f[0] + f[i]) / 2) * dx;
    }
}

void integrate(const double *f, int points, double dx, double *integral) {
    const int tiles = (points + TILE - 1) / TILE;
    Link *links;
    CHECK(cudaMalloc(&links, sizeof(Link) * (tiles + 1)));
    CHECK(cudaMemsetAsync(links, 0, sizeof(Link) * (tiles + 1)));
    // Nobody waits for the first link, so its flag counts the tickets.
    scan<<<tiles, BLOCK>>>(f, points, dx, integral, &links->ready, links);
    CHECK(cudaFree(links));
}
