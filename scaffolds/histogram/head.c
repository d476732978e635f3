#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mpi.h>
#include <omp.h>

typedef struct {
    int rank, ranks;
    long first, end;   // this rank drops the balls from `first` to `end` - 1
    int bins;          // of the whole histogram
    const int *shares; // shares[r] is the number of bins that rank r owns; may be 0
    long seed;
} Job;

// Given: the bin of a ball, from 0 to job->bins - 1. Any number of threads may call it at once.
static inline int bin_of(const Job *job, long ball);

void count_balls(const Job *job, long *counts);
void combine(const Job *job, const long *counts, long *owned);
void prefix_sum(const Job *job, const long *owned, long *starts);
