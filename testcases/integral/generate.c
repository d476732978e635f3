// Usage: generate SEED POINTS
// Prints random samples, and writes their running trapezoid integral to expected/fn.txt.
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
        const double f = (lrand48() % 20001 - 9000) / 1000.0;
        printf("%.3f\n", f);
        if (i > 0)
            integral += (before + f) * dx / 2;
        fprintf(expected, "%.6f %.6f %.6f\n", i * dx, f, integral);
        before = f;
    }
    return fclose(expected) != 0;
}
