// Usage: generate SEED ANTENNAS SNAPSHOTS CHANNELS SIZE BATCHES
// Writes telescope.txt and a file of visibilities for each batch, and prints a line for each batch.
// The sky is a few point sources that change from batch to batch. expected/images.txt is computed
// serially in double, from the visibilities as they were before the gains spoilt them.
#pragma GCC optimize("O3", "cx-limited-range")
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { SOURCES = 3, MAX_ANTENNAS = 256, LARGEST_PRINTED = 64 };

typedef struct {
    int a, b;
    double u, v;
} Baseline;

static int antennas, count, channels, size;
static Baseline *baselines;

static void *zeros(size_t items, size_t bytes) {
    void *memory = calloc(items, bytes);
    if (!memory)
        exit(1);
    return memory;
}

static FILE *create(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file)
        exit(1);
    return file;
}

static double between(double least, double most) { return least + (most - least) * drand48(); }

// Prints a multiple of 1/256, which a float reads back exactly.
static double print_rounded(FILE *file, double value) {
    const double rounded = trunc(256 * value) / 256;
    fprintf(file, " %.8f", rounded);
    return rounded;
}

// The Earth turns between snapshots, so each pair of antennas gives several baselines.
static void make_telescope(FILE *file, int snapshots) {
    double complex place[MAX_ANTENNAS];
    for (int a = 0; a < antennas; a++) {
        const double radius = (size / 2 - 2) / 4.0 * sqrt(drand48());
        place[a] = radius * cexp(I * between(0, 2 * M_PI));
    }
    baselines = zeros(snapshots * antennas * antennas, sizeof *baselines);
    fprintf(file, "%d %d %d %d\n", antennas, snapshots * antennas * (antennas - 1) / 2, channels,
            size);
    for (int snapshot = 0; snapshot < snapshots; snapshot++)
        for (int a = 0; a < antennas; a++)
            for (int b = a + 1; b < antennas; b++) {
                const double complex apart = (place[a] - place[b]) * cexp(0.3 * I * snapshot);
                fprintf(file, "%d %d", a, b);
                const double u = print_rounded(file, creal(apart));
                baselines[count++] = (Baseline){a, b, u, print_rounded(file, cimag(apart))};
                fprintf(file, "\n");
            }
}

static void add_to_grid(double complex *grid, double p, double q, double complex value) {
    for (int j = q; j <= (int)q + 1; j++)
        for (int i = p; i <= (int)p + 1; i++)
            grid[j * size + i] += (1 - fabs(i - p)) * (1 - fabs(j - q)) * value;
}

static void observe(FILE *file, double complex *grid) {
    double sky[SOURCES][3], gain[MAX_ANTENNAS][3];
    for (int s = 0; s < SOURCES; s++)
        for (int k = 0; k < 3; k++)
            sky[s][k] = k ? between(-0.3, 0.3) : between(0.5, 1);
    for (int a = 0; a < antennas; a++)
        for (int k = 0; k < 3; k++)
            gain[a][k] = print_rounded(stdout, k ? between(-3, 3) : between(0.5, 2));
    printf("\n");
    for (int channel = 0; channel < channels; channel++) {
        const double f = 1 + (double)channel / channels;
        double complex g[MAX_ANTENNAS];
        for (int a = 0; a < antennas; a++)
            g[a] = gain[a][0] * cexp(I * (gain[a][1] + gain[a][2] * f));
        for (const Baseline *k = baselines; k < baselines + count; k++) {
            double complex value = 0;
            for (int s = 0; s < SOURCES; s++)
                value +=
                    sky[s][0] * cexp(-2 * M_PI * I * f * (k->u * sky[s][1] + k->v * sky[s][2]));
            const float complex measured = value * g[k->a] * conj(g[k->b]);
            fwrite(&measured, sizeof measured, 1, file);
            add_to_grid(grid, size / 2 + f * k->u, size / 2 + f * k->v, value);
        }
    }
}

static void print_image(FILE *file, const double complex *grid, const double complex *wave) {
    for (int y = 0; y < size; y++) {
        double complex *row = zeros(size, sizeof *row);
        double sum = 0;
        for (int j = 0; j < size; j++)
            for (int i = 0; i < size; i++)
                row[i] += wave[y * size + j] * grid[j * size + i];
        for (int x = 0; x < size; x++) {
            double pixel = 0;
            for (int i = 0; i < size; i++)
                pixel += creal(wave[x * size + i] * row[i]);
            pixel /= channels * count;
            sum += (y * size + x) * 0x9e3779b1u >> 31 ? pixel : -pixel;
            if (size <= LARGEST_PRINTED)
                fprintf(file, "%.5f%c", pixel, x + 1 < size ? ' ' : '\n');
        }
        if (size > LARGEST_PRINTED)
            fprintf(file, "checksum %d %.5f\n", y, sum);
        free(row);
    }
}

int main(int argc, char **argv) {
    if (argc != 7 || (antennas = atoi(argv[2])) > MAX_ANTENNAS || (size = atoi(argv[5])) < 8 ||
        size % 2)
        return 2;
    srand48(atol(argv[1]));
    channels = atoi(argv[4]);
    make_telescope(create("telescope.txt"), atoi(argv[3]));
    double complex *wave = zeros(size * size, sizeof *wave);
    for (int i = 0; i < size * size; i++)
        wave[i] = cexp(2 * M_PI * I * (i / size - size / 2) * (i % size - size / 2) / size);

    mkdir("expected", 0777);
    FILE *expected = create("expected/images.txt");
    for (int batch = 1; batch <= atoi(argv[6]); batch++) {
        double complex *grid = zeros(size * size, sizeof *grid);
        char name[32];
        snprintf(name, sizeof name, "batch-%d.bin", batch);
        printf("%s", name);
        observe(create(name), grid);
        print_image(expected, grid, wave);
        fprintf(expected, "batch %d done\n", batch);
        free(grid);
    }
    return fflush(NULL) != 0;
}
