// Another answer: no shared memory. A warp walks down a strip with three rows in registers, and
// gets its neighbours by shuffles. A missing neighbour takes the cell's own height, so nothing
// flows.
constexpr int WIDTH = 28, ROWS = 24, WARPS = 3;

struct Cell {
    double h, s, k, sand, lifted; // sand is alpha * s, and lifted is h'
};

__device__ double west(double value) {
    return __shfl_up_sync(~0u, value, 1);
}
__device__ double east(double value) {
    return __shfl_down_sync(~0u, value, 1);
}

__device__ double carried(const Cell &c, double lifted, double sand) {
    return (lifted >= c.lifted ? sand : c.sand) * (lifted - c.lifted);
}

__global__ void step(Basin basin, State now, State next) {
    const int lane = threadIdx.x, nx = basin.nx, ny = basin.ny;
    const int left = (blockIdx.x * WARPS + threadIdx.y) * WIDTH, x = left + lane - 2;
    const int top = blockIdx.y * ROWS, bottom = min(top + ROWS, ny);
    if (left >= nx)
        return;
    const auto load = [=](int y) {
        const int i = max(0, min(y, ny - 1)) * nx + max(0, min(x, nx - 1));
        const double s = __ldg(now.s + i), sand = __ldg(basin.alpha + i) * s;
        return Cell{__ldg(now.h + i), s, sand + __ldg(basin.beta + i) * (1 - s), sand, 0};
    };
    Cell above = {}, c = load(top - 2), below = load(top - 1), ahead = load(top);
    for (int y = top - 2; y < bottom; y++) {
        const Cell coming = load(y + 3);
        const double flow = (below.k + ahead.k) * (ahead.h - below.h) +
                            (below.k + c.k) * (c.h - below.h) +
                            (below.k + east(below.k)) * (east(below.h) - below.h) +
                            (below.k + west(below.k)) * (west(below.h) - below.h);
        below.lifted = below.h + DT / 2 * flow;

        const double from_west = carried(c, west(c.lifted), west(c.sand));
        const double from_east = carried(c, east(c.lifted), east(c.sand));
        if (y >= top && lane >= 2 && lane < 2 + WIDTH && x < nx) {
            const double gain = (y + 1 < ny ? carried(c, below.lifted, below.sand) : 0) +
                                (y > 0 ? carried(c, above.lifted, above.sand) : 0) +
                                (x + 1 < nx ? from_east : 0) + (x > 0 ? from_west : 0);
            next.h[y * nx + x] = c.lifted;
            next.s[y * nx + x] = (LAYER * c.s + DT * gain) / (LAYER + (c.lifted - c.h));
        }
        above = c, c = below, below = ahead, ahead = coming;
    }
}

void advance(Basin basin, State now, State next) {
    const dim3 grid((basin.nx - 1) / (WARPS * WIDTH) + 1, (basin.ny - 1) / ROWS + 1);
    step<<<grid, dim3(32, WARPS)>>>(basin, now, next);
}
