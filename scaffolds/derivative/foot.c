typedef struct {
    int points;
    bool blocking, gather, from_input;
} ScaffoldOptions;

static void scaffold_insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static ScaffoldOptions scaffold_options(int argc, char **argv, int ranks) {
    const char *usage = "usage: derivative POINTS blocking|nonblocking gather|manual [-]";
    scaffold_insist(argc == 4 || argc == 5, usage);
    const ScaffoldOptions options = {atoi(argv[1]), !strcmp(argv[2], "blocking"),
                                     !strcmp(argv[3], "gather"), argc == 5};
    scaffold_insist(options.blocking || !strcmp(argv[2], "nonblocking"), usage);
    scaffold_insist(options.gather || !strcmp(argv[3], "manual"), usage);
    scaffold_insist(options.points >= 2 && options.points >= ranks,
                    "there must be at least 2 points, and one for each rank");
    return options;
}

// Starts as NaN, so that a value that was never filled in shows.
static double *scaffold_array(int count) {
    double *values = malloc(sizeof(double) * count);
    scaffold_insist(values, "out of memory");
    for (int i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}

// The function at every point, and at one more beyond each end.
static double *scaffold_sample(ScaffoldOptions options, double dx) {
    double *samples = scaffold_array(options.points + 2);
    for (int i = 0; i < options.points + 2; i++) {
        if (options.from_input)
            scaffold_insist(scanf("%lf", &samples[i]) == 1, "the input needs POINTS + 2 values");
        else
            samples[i] = sin(1 + (i - 1) * dx);
    }
    return samples;
}

static void scaffold_deal(const Block *block, const int *firsts, const double *samples, int points) {
    MPI_Scatterv(samples ? samples + 1 : NULL, block->counts, firsts, MPI_DOUBLE, block->f + 1,
                 block->count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    double beyond = samples ? samples[points + 1] : 0;
    MPI_Bcast(&beyond, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    if (block->rank == 0)
        block->f[0] = samples[0];
    if (block->rank == block->ranks - 1)
        block->f[block->count + 1] = beyond;
}

static void scaffold_check_halos(const Block *block, const int *firsts, const double *samples) {
    const double mine[2] = {block->f[0], block->f[block->count + 1]};
    double halos[block->ranks][2];
    MPI_Gather(mine, 2, MPI_DOUBLE, halos, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int r = 0; samples && r < block->ranks; r++) {
        const double wanted[2] = {samples[firsts[r]], samples[firsts[r] + block->counts[r] + 1]};
        for (int side = 0; side < 2; side++)
            if (halos[r][side] != wanted[side])
                printf("wrong halo: rank %d, %s: %.9g, not %.9g\n", r, side ? "right" : "left",
                       halos[r][side], wanted[side]);
    }
}

// Only roughly, since the file is checked for accuracy.
static void scaffold_confirm_slopes(const Block *block, const double *slope) {
    int wrong = 0, all_wrong = 0;
    for (int i = 0; i < block->count; i++)
        wrong += !(fabs(slope[i] - (block->f[i + 2] - block->f[i]) / (2 * block->dx)) < 0.1);
    MPI_Reduce(&wrong, &all_wrong, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (block->rank == 0 && !all_wrong)
        puts("each rank differentiated its own block");
}

// NULL except on rank 0.
static double *scaffold_collect(const Block *block, const double *mine, ScaffoldOptions options) {
    double *all = block->rank == 0 ? scaffold_array(options.points) : NULL;
    if (options.gather)
        collect_by_gather(block, mine, all);
    else
        collect_by_hand(block, mine, all, options.blocking);
    return all;
}

static void scaffold_write(int points, double dx, const double *f, const double *slope) {
    char name[32];
    snprintf(name, sizeof name, "fn-%d.dat", points);
    FILE *out = fopen(name, "w");
    scaffold_insist(out, "cannot create the output file");
    for (int i = 0; i < points; i++)
        fprintf(out, "%.6f %.6f %.6f\n", 1 + i * dx, f[i], slope[i]);
    scaffold_insist(fclose(out) == 0, "cannot write the output file");
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const ScaffoldOptions options = scaffold_options(argc, argv, ranks);
    const double dx = 99.0 / (options.points - 1);

    int counts[ranks], firsts[ranks];
    for (int r = 0; r < ranks; r++) {
        counts[r] = options.points / ranks + (r < options.points % ranks);
        firsts[r] = r ? firsts[r - 1] + counts[r - 1] : 0;
    }
    const Block block = {rank, ranks, counts, counts[rank], 1 + firsts[rank] * dx, dx,
                         scaffold_array(counts[rank] + 2)};
    double *samples = rank == 0 ? scaffold_sample(options, dx) : NULL;
    scaffold_deal(&block, firsts, samples, options.points);

    double *slope = scaffold_array(block.count);
    exchange_halos(&block, options.blocking);
    scaffold_check_halos(&block, firsts, samples);
    differentiate(&block, slope);
    if (options.from_input)
        scaffold_confirm_slopes(&block, slope);
    double *all_f = scaffold_collect(&block, block.f + 1, options);
    double *all_slopes = scaffold_collect(&block, slope, options);
    if (rank == 0)
        scaffold_write(options.points, dx, all_f, all_slopes);

    free(all_slopes);
    free(all_f);
    free(slope);
    free(samples);
    free(block.f);
    MPI_Finalize();
    return 0;
}
