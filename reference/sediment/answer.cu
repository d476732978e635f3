// Both stencils in one pass, so that each array crosses the memory bus once. A warp walks down a
// strip of columns with three rows in registers, and its lanes pass values sideways by shuffles.
// The sand needs new heights one cell out, and those need old ones two cells out: hence the halo.
constexpr int HALO = 2, COLUMNS = 32 - 2 * HALO, ROWS = 32, WARPS = 4;

struct Cell {
    double h, s, sand, k; // sand is alpha * s
    double new_h;
    bool inside;
};

__device__ Cell load(const Basin &basin, const State &now, int x, int y) {
    const bool inside = 0 <= x && x < basin.nx && 0 <= y && y < basin.ny;
    const int i = min(max(y, 0), basin.ny - 1) * basin.nx + min(max(x, 0), basin.nx - 1);
    const double s = now.s[i], sand = basin.alpha[i] * s;
    return {now.h[i], s, sand, sand + basin.beta[i] * (1 - s), 0, inside};
}

__device__ double from_east(double value) { return __shfl_down_sync(~0u, value, 1); }
__device__ double from_west(double value) { return __shfl_up_sync(~0u, value, 1); }

// What flows into a cell from one neighbour. The neighbour loses just as much.
__device__ double inflow(const Cell &cell, double h, double k, bool open) {
    return open ? 0.5 * (cell.k + k) * (h - cell.h) : 0;
}

__device__ double sand_inflow(const Cell &cell, double new_h, double sand, bool open) {
    return open ? (new_h > cell.new_h ? sand : cell.sand) * (new_h - cell.new_h) : 0;
}

__global__ void step(Basin basin, State now, State next) {
    const int lane = threadIdx.x, left = (blockIdx.x * WARPS + threadIdx.y) * COLUMNS;
    const int x = left - HALO + lane, top = blockIdx.y * ROWS, bottom = min(top + ROWS, basin.ny);
    if (left >= basin.nx)
        return;
    const bool east_open = 0 <= x && x + 1 < basin.nx;
    const bool writes = HALO <= lane && lane < HALO + COLUMNS && x < basin.nx;

    Cell upper = {}, middle = load(basin, now, x, top - 2), lower = load(basin, now, x, top - 1);
    double north = 0, sand_north = 0;
    // Each round finds the height in row y + 1, then the sand in row y. The first three only warm
    // up.
    for (int y = top - 3; y < bottom; y++) {
        const Cell ahead = load(basin, now, x, min(y + 3, bottom + 1));
        const double south = inflow(middle, lower.h, lower.k, middle.inside && lower.inside);
        const double east = inflow(middle, from_east(middle.h), from_east(middle.k), east_open);
        middle.new_h = middle.h + DT * (east - from_west(east) + south - north);

        const double sand_south =
            sand_inflow(upper, middle.new_h, middle.sand, upper.inside && middle.inside);
        const double sand_east =
            sand_inflow(upper, from_east(upper.new_h), from_east(upper.sand), east_open);
        const double sand = sand_east - from_west(sand_east) + sand_south - sand_north;
        if (writes && y >= top) {
            next.h[y * basin.nx + x] = upper.new_h;
            next.s[y * basin.nx + x] =
                (LAYER * upper.s + DT * sand) / (LAYER + upper.new_h - upper.h);
        }
        north = south, sand_north = sand_south;
        upper = middle, middle = lower, lower = ahead;
    }
}

void advance(Basin basin, State now, State next) {
    const dim3 blocks((basin.nx - 1) / (WARPS * COLUMNS) + 1, (basin.ny - 1) / ROWS + 1);
    step<<<blocks, dim3(32, WARPS)>>>(basin, now, next);
}
