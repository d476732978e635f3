// Usage: generate SEED RANKS
// Prints a line of made-up times for each size and pair, and writes their statistics to
// expected/summary.txt. Pairs differ in speed, and each one's first trip is slow.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { TRIPS = 11 };

// Returns the time as the program will read it.
static double print_time(double seconds, char after) {
    seconds = round(seconds * 1e9) / 1e9;
    printf("%.9f%c", seconds, after);
    return seconds;
}

static void write_size(FILE *expected, int bytes, int pairs) {
    double kept[pairs * TRIPS], sum = 0, squares = 0;
    int count = 0;
    for (int pair = 0; pair < pairs; pair++) {
        const double usual = 2e-5 + bytes * 1e-9 * (1 + drand48());
        print_time(usual * (3 + drand48()), ' ');
        for (int trip = 1; trip < TRIPS; trip++)
            kept[count++] = print_time(usual * (1 + drand48() / 4), trip < TRIPS - 1 ? ' ' : '\n');
    }
    for (int i = 0; i < count; i++)
        sum += kept[i];
    for (int i = 0; i < count; i++)
        squares += pow(kept[i] - sum / count, 2);
    fprintf(expected, "%d %.9f %.9f\n", bytes, sum / count, sqrt(squares / (count - 1)));
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    srand48(atol(argv[1]));
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/summary.txt", "w");
    if (!expected)
        return 1;
    for (int bytes = 32 << 10; bytes <= 2 << 20; bytes *= 2)
        write_size(expected, bytes, atoi(argv[2]) / 2);
    return fclose(expected) != 0;
}
