#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpi.h>

// The same on all ranks, but for `rank`.
typedef struct {
    int rank, ranks;
    int clients, servers; // the matrix's rows and columns
} Problem;

// One rank's block of consecutive rows.
typedef struct {
    int count;     // may be 0
    double *times; // times[i * servers + j] for its i-th row; 0 where nothing was measured
} Rows;

Rows deal_rows(const Problem *problem, const double *matrix);
void fit(const Problem *problem, const Rows *rows, double *u, double *v);
