#include "board.h"

static inline int bin_of(const Job *job, long ball) {
    return board_drop(job->seed, ball, job->bins);
}

static void scaffold_insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static long *scaffold_zeros(int count) {
    long *values = calloc(count + 1, sizeof(long));
    scaffold_insist(values, "out of memory");
    return values;
}

static void scaffold_count(const Job *job, long *counts) {
    count_balls(job, counts);
    long total = 0;
    for (int bin = 0; bin < job->bins; bin++)
        total += counts[bin];
    if (total != job->end - job->first)
        printf("wrong count: rank %d counted %ld balls, not %ld\n", job->rank, total,
               job->end - job->first);
}

// NULL except on rank 0.
static long *scaffold_gather(const Job *job, const long *mine) {
    int firsts[job->ranks];
    for (int r = 0; r < job->ranks; r++)
        firsts[r] = r ? firsts[r - 1] + job->shares[r - 1] : 0;
    long *all = job->rank == 0 ? scaffold_zeros(job->bins) : NULL;
    MPI_Gatherv(mine, job->shares[job->rank], MPI_LONG, all, job->shares, firsts, MPI_LONG, 0,
                MPI_COMM_WORLD);
    return all;
}

static void scaffold_write(const Job *job, const long *owned, const long *starts) {
    long *all_counts = scaffold_gather(job, owned), *all_starts = scaffold_gather(job, starts);
    if (job->rank == 0) {
        FILE *out = fopen("histogram.txt", "w");
        scaffold_insist(out, "cannot create histogram.txt");
        for (int bin = 0; bin < job->bins; bin++)
            fprintf(out, "%d %ld %ld\n", bin, all_counts[bin], all_starts[bin]);
        scaffold_insist(fclose(out) == 0, "cannot write histogram.txt");
    }
    free(all_starts);
    free(all_counts);
}

int main(int argc, char **argv) {
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    scaffold_insist(provided >= MPI_THREAD_SERIALIZED, "this MPI does not allow threads");
    scaffold_insist(argc == 4 && atol(argv[2]) >= 0 && atoi(argv[3]) > 0,
                    "usage: histogram SEED BALLS BINS");
    const long seed = atol(argv[1]), balls = atol(argv[2]);
    const int bins = atoi(argv[3]);

    int shares[ranks];
    for (int r = 0; r < ranks; r++)
        shares[r] = bins / ranks + (r < bins % ranks);
    const Job job = {rank, ranks, balls * rank / ranks, balls * (rank + 1) / ranks,
                     bins, shares, seed};
    long *counts = scaffold_zeros(bins);
    long *owned = scaffold_zeros(shares[rank]), *starts = scaffold_zeros(shares[rank]);
    scaffold_count(&job, counts);
    combine(&job, counts, owned);
    prefix_sum(&job, owned, starts);
    scaffold_write(&job, owned, starts);

    free(starts);
    free(owned);
    free(counts);
    MPI_Finalize();
    return 0;
}
