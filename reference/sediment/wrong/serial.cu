// Goes through the whole basin in one GPU thread.
// expect: rule_violation
// says: one thread does it alone

// The neighbour on one of four sides, or the cell itself at the shore, where nothing flows.
__device__ int neighbour(Basin basin, int i, int side) {
    const int x = i % basin.nx + (side == 0) - (side == 1);
    const int y = i / basin.nx + (side == 2) - (side == 3);
    return x < 0 || x >= basin.nx || y < 0 || y >= basin.ny ? i : y * basin.nx + x;
}

__device__ double mobility(Basin basin, State now, int i) {
    return basin.alpha[i] * now.s[i] + basin.beta[i] * (1 - now.s[i]);
}

__global__ void step(Basin basin, State now, State next) {
    for (int i = 0; i < basin.nx * basin.ny; i++) {
        double flow = 0;
        for (int side = 0; side < 4; side++) {
            const int n = neighbour(basin, i, side);
            flow += 0.5 * (mobility(basin, now, i) + mobility(basin, now, n)) * (now.h[n] - now.h[i]);
        }
        next.h[i] = now.h[i] + DT * flow;
    }
    for (int i = 0; i < basin.nx * basin.ny; i++) {
        double sand = 0;
        for (int side = 0; side < 4; side++) {
            const int n = neighbour(basin, i, side), higher = next.h[n] > next.h[i] ? n : i;
            sand += basin.alpha[higher] * now.s[higher] * (next.h[n] - next.h[i]);
        }
        next.s[i] = (LAYER * now.s[i] + DT * sand) / (LAYER + next.h[i] - now.h[i]);
    }
}

void advance(Basin basin, State now, State next) { step<<<1, 1>>>(basin, now, next); }
