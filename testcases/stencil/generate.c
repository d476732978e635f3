// Usage: generate SEED STEPS NX [NY [NZ]]
// Writes to expected/grid.txt what the program must print for these arguments, computed serially.
// The time that the steps took goes to standard error.
#pragma GCC optimize("O3")
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum { R1 = 8, R2 = 3, R3 = 4, MOST_PRINTED = 100000, SUMS = 1024, RUN = 256 };

// Any of the three stencils is a list of weighted neighbours.
static struct {
    int d[3];
    float weight;
} taps[64];
static int tap_count, nx, ny = 1, nz = 1;

static uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

static float noise(uint32_t seed, uint32_t index) {
    return (scramble(seed ^ scramble(index)) >> 8) / 16777216.0f;
}

// A box that is `width` cells along `axis`, and `height` cells along the next one.
static void add_taps(int axis, int width, int height, uint32_t seed, float total) {
    const int count = width * height;
    for (int i = 0; i < count; i++, tap_count++) {
        taps[tap_count].d[axis] = i % width - width / 2;
        taps[tap_count].d[(axis + 1) % 3] = i / width - height / 2;
        taps[tap_count].weight = total * (i == count / 2 ? 0.5f : noise(seed, i) / (count - 1));
    }
}

// Cells `from` to `to` of one row: few enough to stay in the cache.
static void step_piece(float *restrict row, const float *restrict in, int from, int to, int y,
                       int z) {
    for (int x = from; x < to; x++)
        row[x] = 0;
    for (int t = 0; t < tap_count; t++) {
        const int dx = taps[t].d[0], source_y = y + taps[t].d[1], source_z = z + taps[t].d[2];
        if (source_y < 0 || source_y >= ny || source_z < 0 || source_z >= nz)
            continue;
        const float *source = in + (source_z * ny + source_y) * nx, weight = taps[t].weight;
        const int first = from + dx < 0 ? -dx : from, end = to + dx > nx ? nx - dx : to;
        for (int x = first; x < end; x++)
            row[x] += weight * source[x + dx];
    }
}

static void step(float *out, const float *in) {
    for (int z = 0; z < nz; z++)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x < nx; x += 2048)
                step_piece(out + (z * ny + y) * nx, in, x, x + 2048 < nx ? x + 2048 : nx, y, z);
}

static void print_grid(FILE *file, const float *cells, int count, int row) {
    static double sums[SUMS];
    for (int i = 0; i < count; i++)
        if (count <= MOST_PRINTED)
            fprintf(file, "%.6f%c", cells[i], (i + 1) % row ? ' ' : '\n');
        else
            sums[i / RUN % SUMS] += scramble(i) & 1 ? cells[i] : -cells[i];
    for (int i = 0; count > MOST_PRINTED && i < SUMS; i++)
        fprintf(file, "checksum %d %.6f\n", i, sums[i]);
}

int main(int argc, char **argv) {
    const int dimensions = argc - 3;
    if (dimensions < 1 || dimensions > 3)
        return 2;
    const uint32_t seed = atoi(argv[1]);
    const int steps = atoi(argv[2]);
    nx = atoi(argv[3]);
    ny = dimensions > 1 ? atoi(argv[4]) : 1;
    nz = dimensions > 2 ? atoi(argv[5]) : 1;
    if (dimensions == 1)
        add_taps(0, 2 * R1 + 1, 1, seed + 1, 1);
    if (dimensions == 2)
        add_taps(0, 2 * R2 + 1, 2 * R2 + 1, seed + 1, 1);
    for (int axis = 0; dimensions == 3 && axis < 3; axis++)
        add_taps(axis, 2 * R3 + 1, 1, seed + 1 + axis, 1.0f / 3);

    const int count = nx * ny * nz;
    float *grids[2] = {malloc(sizeof(float) * count), malloc(sizeof(float) * count)};
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/grid.txt", "w");
    if (!grids[0] || !grids[1] || !expected)
        return 1;
    for (int i = 0; i < count; i++)
        grids[0][i] = grids[1][i] = 2 * noise(seed, i) - 1;
    const clock_t start = clock();
    for (int i = 0; i < steps; i++)
        step(grids[1 - i % 2], grids[i % 2]);
    fprintf(stderr, "serial %f s\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    print_grid(expected, grids[steps % 2], count, dimensions == 1 ? 1 : nx);
    return fclose(expected) != 0;
}
