#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpi.h>

// One rank's part of the grid. Rank 0 has the leftmost points.
typedef struct {
    int rank, ranks;
    const int *counts; // counts[r] is the number of points of rank r; at least 1
    int count;         // counts[rank]
    double x, dx;      // where this rank's first point lies, and the distance between points
    double *f;         // f[1] to f[count] are this rank's values; f[0] and f[count + 1] its halos
} Block;

void exchange_halos(const Block *block, bool blocking);
void differentiate(const Block *block, double *slope);
void collect_by_gather(const Block *block, const double *mine, double *all);
void collect_by_hand(const Block *block, const double *mine, double *all, bool blocking);
