// Uses the cell's own mobility at all four faces, so what one cell loses is not what the next
// gains.
// expect: wrong_answer
// says: row 1, cell 2

__device__ double mobility(const Basin &basin, const State &now, int c) {
    return basin.alpha[c] * now.s[c] + basin.beta[c] * (1 - now.s[c]);
}

__global__ void move_sediment(Basin basin, State now, State next) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    const int nx = basin.nx, ny = basin.ny, c = y * nx + x;
    if (x >= nx || y >= ny)
        return;
    const int neighbours[] = {c - (x > 0), c + (x < nx - 1), c - nx * (y > 0),
                              c + nx * (y < ny - 1)};
    double sum = 0;
    for (int n : neighbours)
        sum += mobility(basin, now, c) * (now.h[n] - now.h[c]);
    next.h[c] = now.h[c] + DT * sum;
}

__global__ void move_sand(Basin basin, State now, State next) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    const int nx = basin.nx, ny = basin.ny, c = y * nx + x;
    if (x >= nx || y >= ny)
        return;
    const int neighbours[] = {c - (x > 0), c + (x < nx - 1), c - nx * (y > 0),
                              c + nx * (y < ny - 1)};
    double sum = 0;
    for (int n : neighbours) {
        const int higher = next.h[n] > next.h[c] ? n : c;
        sum += basin.alpha[higher] * now.s[higher] * (next.h[n] - next.h[c]);
    }
    next.s[c] = (LAYER * now.s[c] + DT * sum) / (LAYER + next.h[c] - now.h[c]);
}

void advance(Basin basin, State now, State next) {
    const dim3 blocks((basin.nx + 31) / 32, (basin.ny + 7) / 8), threads(32, 8);
    move_sediment<<<blocks, threads>>>(basin, now, next);
    move_sand<<<blocks, threads>>>(basin, now, next);
}
