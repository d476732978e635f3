// Usage: generate SEED STEPS NX NY
// Writes to expected/basin.txt what the program must print for these arguments, computed serially.
// Its mass is that of the start. The time that the steps took goes to standard error.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum { MOST_PRINTED = 100000, SUMS = 1024, RUN = 256 };
static const double DT = 0.1, LAYER = 1;

typedef struct {
    double *h, *s;
} State;

static int nx, ny;
static double *alpha, *beta;

static uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

static double noise(uint32_t seed, uint32_t index) {
    return scramble(seed ^ scramble(index)) / 4294967296.0;
}

static inline double mobility(State now, int c) {
    return alpha[c] * now.s[c] + beta[c] * (1 - now.s[c]);
}

static inline double inflow(State now, int c, int n) {
    return (mobility(now, c) + mobility(now, n)) / 2 * (now.h[n] - now.h[c]);
}

static inline double sand_inflow(State now, State next, int c, int n) {
    const int higher = c + (next.h[n] > next.h[c]) * (n - c);
    return alpha[higher] * now.s[higher] * (next.h[n] - next.h[c]);
}

// Where a neighbour is missing, the cell stands in for it, and nothing flows.
static void advance(State now, State next) {
    for (int y = 0, c = 0; y < ny; y++)
        for (int x = 0; x < nx; x++, c++) {
            const double sum = inflow(now, c, c - (x > 0)) + inflow(now, c, c + (x < nx - 1)) +
                               inflow(now, c, c - nx * (y > 0)) +
                               inflow(now, c, c + nx * (y < ny - 1));
            next.h[c] = now.h[c] + DT * sum;
        }
    for (int y = 0, c = 0; y < ny; y++)
        for (int x = 0; x < nx; x++, c++) {
            const double sum = sand_inflow(now, next, c, c - (x > 0)) +
                               sand_inflow(now, next, c, c + (x < nx - 1)) +
                               sand_inflow(now, next, c, c - nx * (y > 0)) +
                               sand_inflow(now, next, c, c + nx * (y < ny - 1));
            next.s[c] = (LAYER * now.s[c] + DT * sum) / (LAYER + next.h[c] - now.h[c]);
        }
}

static void print_state(FILE *file, State state, int count) {
    static double sums[SUMS][2];
    for (int i = 0; i < count; i++) {
        if (count <= MOST_PRINTED)
            fprintf(file, "x %d y %d h %.11f s %.11f\n", i % nx, i / nx, state.h[i], state.s[i]);
        sums[i / RUN % SUMS][0] += scramble(i) & 1 ? state.h[i] : -state.h[i];
        sums[i / RUN % SUMS][1] += scramble(i) & 1 ? state.s[i] : -state.s[i];
    }
    for (int i = 0; count > MOST_PRINTED && i < SUMS; i++)
        fprintf(file, "checksum %d %.11f %.11f\n", i, sums[i][0], sums[i][1]);
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    const uint32_t seed = atoi(argv[1]);
    nx = atoi(argv[3]);
    ny = atoi(argv[4]);
    const int steps = atoi(argv[2]), count = nx * ny;
    // With a gap, the arrays' rows do not all compete for the same cache sets.
    const size_t room = count + 72;
    alpha = malloc(sizeof(double) * 6 * room);
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/basin.txt", "w");
    if (!alpha || !expected)
        return 1;
    beta = alpha + room;
    const State states[2] = {{beta + room, beta + 2 * room}, {beta + 3 * room, beta + 4 * room}};

    long double mass = 0;
    for (int i = 0; i < count; i++) {
        const double inland = 1 - (i % nx + 0.5) / nx;
        mass += states[0].h[i] = states[1].h[i] = 1 + 0.5 * inland + 0.4 * noise(seed, i);
        states[0].s[i] = states[1].s[i] = 0.2 + 0.3 * inland + 0.3 * noise(seed + 1, i);
        alpha[i] = 0.2 + 0.4 * noise(seed + 2, i);
        beta[i] = 0.6 + 0.4 * noise(seed + 3, i);
    }
    const clock_t start = clock();
    for (int i = 0; i < steps; i++)
        advance(states[i % 2], states[1 - i % 2]);
    fprintf(stderr, "serial %f s\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    fprintf(expected, "mass %.11Lf\n", mass);
    print_state(expected, states[steps % 2], count);
    return fclose(expected) != 0;
}
