// Right, and unlike the reference: counts merged by atomics, an all-reduce, and OpenMP's own scan.
void count_balls(const Job *job, long *counts) {
#pragma omp parallel
    {
        int *own = calloc(job->bins, sizeof *own);
#pragma omp for schedule(dynamic, 4096) nowait
        for (long ball = job->first; ball < job->end; ball++)
            own[bin_of(job, ball)]++;
        for (int bin = 0; bin < job->bins; bin++) {
#pragma omp atomic
            counts[bin] += own[bin];
        }
        free(own);
    }
}

void combine(const Job *job, const long *counts, long *owned) {
    long *all = malloc(sizeof *all * job->bins), first = 0;
    MPI_Allreduce(counts, all, job->bins, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    for (int r = 0; r < job->rank; r++)
        first += job->shares[r];
    memcpy(owned, all + first, sizeof *all * job->shares[job->rank]);
    free(all);
}

void prefix_sum(const Job *job, const long *owned, long *starts) {
    const int count = job->shares[job->rank];
    long sum = 0, through;
#pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < count; i++) {
        starts[i] = sum;
#pragma omp scan exclusive(sum)
        sum += owned[i];
    }
    MPI_Scan(&sum, &through, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        starts[i] += through - sum;
}
