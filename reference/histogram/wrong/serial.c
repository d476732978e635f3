// Shares out the loop, but starts no threads to share it among.
// expect: rule_violation
// says: one thread does all of it

void count_balls(const Job *job, long *counts) {
#pragma omp for
    for (long ball = job->first; ball < job->end; ball++)
        counts[bin_of(job, ball)]++;
}

void combine(const Job *job, const long *counts, long *owned) {
    MPI_Reduce_scatter(counts, owned, job->shares, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
}

// MPI_Exscan leaves rank 0's result undefined.
static long sum_of_earlier_ranks(const Job *job, long mine) {
    long sum = 0;
    MPI_Exscan(&mine, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    return job->rank == 0 ? 0 : sum;
}

// Each thread sums a block. The blocks' totals are scanned, across threads and then across ranks,
// and each thread goes through its block again from its own offset.
void prefix_sum(const Job *job, const long *owned, long *starts) {
    const long count = job->shares[job->rank];
    long before[omp_get_max_threads() + 1], earlier_ranks;
    before[0] = 0;
#pragma omp parallel
    {
        const int thread = omp_get_thread_num(), threads = omp_get_num_threads();
        const long first = count * thread / threads, end = count * (thread + 1) / threads;
        long sum = 0;
        for (long i = first; i < end; i++)
            sum += owned[i];
        before[thread + 1] = sum;
#pragma omp barrier
#pragma omp master
        {
            for (int t = 1; t <= threads; t++)
                before[t] += before[t - 1];
            earlier_ranks = sum_of_earlier_ranks(job, before[threads]);
        }
#pragma omp barrier
        sum = earlier_ranks + before[thread];
        for (long i = first; i < end; i++) {
            starts[i] = sum;
            sum += owned[i];
        }
    }
}
