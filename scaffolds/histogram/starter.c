// All three functions are called on every rank, outside any parallel region.

// `counts` holds job->bins zeros.
void count_balls(const Job *job, long *counts) {
    // Your code: with threads, add 1 to counts[bin_of(job, ball)] for each ball of this rank.
}

// `owned` has room for job->shares[job->rank] counts.
void combine(const Job *job, const long *counts, long *owned) {
    // Your code: add up all ranks' counts, and leave each rank with the bins that it owns.
}

// `starts` is as long as `owned`.
void prefix_sum(const Job *job, const long *owned, long *starts) {
    // Your code: starts[i] is the number of balls in all earlier bins, on any rank.
}
