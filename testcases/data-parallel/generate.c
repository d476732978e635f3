// Usage: generate SEED SAMPLES FEATURES
// Prints noisy samples of a random linear model, and writes to expected/training.txt what plain
// serial gradient descent makes of them.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { STEPS = 12, MAX_FEATURES = 100 };
static const double RATE = 0.5;

typedef struct {
    double x[MAX_FEATURES], y;
} Sample;

// Three decimals, so that the program reads back the very same number.
static double print_rounded(double value, char end) {
    const double rounded = (long)(value * 1000) / 1000.0;
    printf("%.3f%c", rounded, end);
    return rounded;
}

static void make_samples(Sample *samples, int count, int features) {
    double model[MAX_FEATURES];
    for (int j = 0; j < features; j++)
        model[j] = 4 * drand48() - 2;
    printf("%d %d\n", count, features);
    for (int i = 0; i < count; i++) {
        double y = drand48() - 0.5;
        for (int j = 0; j < features; j++) {
            samples[i].x[j] = print_rounded(2 * drand48() - 1, ' ');
            y += model[j] * samples[i].x[j];
        }
        samples[i].y = print_rounded(y, '\n');
    }
}

static double train_step(double *weights, const Sample *samples, int count, int features) {
    double loss = 0, gradient[MAX_FEATURES] = {0};
    for (int i = 0; i < count; i++) {
        double error = -samples[i].y;
        for (int j = 0; j < features; j++)
            error += weights[j] * samples[i].x[j];
        loss += error * error / (2 * count);
        for (int j = 0; j < features; j++)
            gradient[j] += error * samples[i].x[j] / count;
    }
    for (int j = 0; j < features; j++)
        weights[j] -= RATE * gradient[j];
    return loss;
}

int main(int argc, char **argv) {
    if (argc != 4 || atoi(argv[3]) > MAX_FEATURES)
        return 2;
    srand48(atol(argv[1]));
    const int count = atoi(argv[2]), features = atoi(argv[3]);
    Sample *samples = calloc(count, sizeof *samples);
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/training.txt", "w");
    if (!samples || !expected)
        return 1;

    make_samples(samples, count, features);
    double weights[MAX_FEATURES] = {0};
    for (int step = 1; step <= STEPS; step++)
        fprintf(expected, "step %d loss %.9f\n", step,
                train_step(weights, samples, count, features));
    for (int j = 0; j < features; j++)
        fprintf(expected, "weight %d %.9f\n", j, weights[j]);
    return fclose(expected) != 0;
}
