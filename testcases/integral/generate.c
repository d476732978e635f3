// Usage: generate SEED POINTS
// Prints random samples, and writes their running trapezoid integral to expected/fn.txt.
// The samples ride on a tall cosine, whose integral rises and then cancels: sums in float lose what
// is left.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    srand48(atol(argv[1]));
    const int points = atoi(argv[2]);
    const double dx = M_PI / (points - 1);
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/fn.txt", "w");
    if (!expected)
        return 1;

    double before = 0, integral = 0;
    for (int i = 0; i < points; i++) {
        const double f = (round(1e7 * cos(i * dx)) + lrand48() % 20001 - 9000) / 1000;
        printf("%.3f\n", f);
        if (i > 0)
            integral += (before + f) * dx / 2;
        fprintf(expected, "%.6f %.6f %.6f\n", i * dx, f, integral);
        before = f;
    }
    return fclose(expected) != 0;
}
