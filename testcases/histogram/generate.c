// Usage: generate SEED BALLS BINS
// Counts serially, and writes expected/histogram.txt.
#include "board.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    const long seed = atol(argv[1]), balls = atol(argv[2]);
    const int bins = atoi(argv[3]);
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/histogram.txt", "w");
    long *counts = calloc(bins, sizeof(long)), start = 0;
    if (!expected || !counts)
        return 1;
    for (long ball = 0; ball < balls; ball++)
        counts[board_drop(seed, ball, bins)]++;
    for (int bin = 0; bin < bins; bin++) {
        fprintf(expected, "%d %ld %ld\n", bin, counts[bin], start);
        start += counts[bin];
    }
    free(counts);
    return fclose(expected) != 0;
}
