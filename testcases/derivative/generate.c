// Usage: generate SEED POINTS
// Prints POINTS + 2 random samples, and writes their central differences to expected/fn.txt.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static double next_sample(void) {
    const double sample = 20 * drand48() - 10;
    printf("%.17g\n", sample);
    return sample;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    srand48(atol(argv[1]));
    const int points = atoi(argv[2]);
    const double dx = 99.0 / (points - 1);
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/fn.txt", "w");
    if (!expected)
        return 1;

    double before = next_sample();
    double here = next_sample();
    for (int i = 0; i < points; i++) {
        const double after = next_sample();
        fprintf(expected, "%.6f %.6f %.6f\n", 1 + i * dx, here, (after - before) / (2 * dx));
        before = here;
        here = after;
    }
    return fclose(expected) != 0;
}
