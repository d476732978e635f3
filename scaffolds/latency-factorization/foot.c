static void scaffold_insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static double *scaffold_ones(int count) {
    double *values = malloc(sizeof(double) * (count + 1));
    scaffold_insist(values, "out of memory");
    for (int i = 0; i < count; i++)
        values[i] = 1;
    return values;
}

// Tells all ranks the size. NULL except on rank 0.
static double *scaffold_read(Problem *problem) {
    int size[2] = {0, 0};
    if (problem->rank == 0)
        scaffold_insist(scanf("%d %d", &size[0], &size[1]) == 2 && size[0] > 0 && size[1] > 0 &&
                            size[0] <= 10000 && size[1] <= 10000,
                        "the input must start with the numbers of clients and servers, 1 to 10000");
    MPI_Bcast(size, 2, MPI_INT, 0, MPI_COMM_WORLD);
    problem->clients = size[0];
    problem->servers = size[1];
    double *matrix = problem->rank == 0 ? scaffold_ones(size[0] * size[1]) : NULL;
    for (int i = 0; matrix && i < size[0] * size[1]; i++)
        scaffold_insist(scanf("%lf", &matrix[i]) == 1, "the input needs clients x servers times");
    return matrix;
}

// Rank r gives rows[r] x width values. NULL except on rank 0.
static double *scaffold_gather(const Problem *problem, const double *mine, const int *rows,
                               int width) {
    int counts[problem->ranks], firsts[problem->ranks], total = 0;
    for (int r = 0; r < problem->ranks; r++) {
        firsts[r] = total;
        total += counts[r] = rows[r] * width;
    }
    double *all = problem->rank == 0 ? scaffold_ones(total) : NULL;
    MPI_Gatherv(mine, counts[problem->rank], MPI_DOUBLE, all, counts, firsts, MPI_DOUBLE, 0,
                MPI_COMM_WORLD);
    return all;
}

static bool scaffold_check_counts(const Problem *problem, const int *counts) {
    const int least = problem->clients / problem->ranks;
    int total = 0;
    bool even = true;
    for (int r = 0; r < problem->ranks; r++) {
        total += counts[r];
        even = even && (counts[r] == least || counts[r] == least + 1);
    }
    if (problem->rank == 0 && total != problem->clients)
        printf("wrong deal: the ranks have %d rows in all, not %d\n", total, problem->clients);
    else if (problem->rank == 0 && !even)
        printf("wrong deal: the blocks differ by more than one row\n");
    return even && total == problem->clients;
}

static void scaffold_check_rows(const Problem *problem, const Rows *rows, const int *counts,
                                const double *matrix) {
    const int servers = problem->servers;
    double *all = scaffold_gather(problem, rows->times, counts, servers);
    for (int i = 0; all && i < problem->clients; i++)
        if (memcmp(&all[i * servers], &matrix[i * servers], sizeof(double) * servers)) {
            printf("wrong deal: row %d did not arrive in its place\n", i);
            break;
        }
    free(all);
}

static void scaffold_check_agreement(const Problem *problem, const double *v) {
    int one_each[problem->ranks];
    for (int r = 0; r < problem->ranks; r++)
        one_each[r] = 1;
    double *all = scaffold_gather(problem, v, one_each, problem->servers);
    for (int k = problem->servers; all && k < problem->ranks * problem->servers; k++) {
        const int j = k % problem->servers;
        if (fabs(all[k] - v[j]) > 1e-6 * fabs(v[j])) {
            printf("wrong fit: v[%d] is %.7g on rank 0, but %.7g on rank %d\n", j, v[j], all[k],
                   k / problem->servers);
            break;
        }
    }
    free(all);
}

static void scaffold_write(const Problem *problem, const double *u, const double *v) {
    FILE *out = fopen("filled.txt", "w");
    scaffold_insist(out, "cannot create filled.txt");
    for (int i = 0; i < problem->clients; i++)
        for (int j = 0; j < problem->servers; j++)
            fprintf(out, "%.6g%c", u[i] * v[j], j + 1 < problem->servers ? ' ' : '\n');
    scaffold_insist(fclose(out) == 0, "cannot write filled.txt");
}

static void scaffold_fill_in(const Problem *problem, const Rows *rows, const int *counts) {
    double *u = scaffold_ones(rows->count), *v = scaffold_ones(problem->servers);
    fit(problem, rows, u, v);
    MPI_Barrier(MPI_COMM_WORLD);
    scaffold_check_agreement(problem, v);
    double *all_u = scaffold_gather(problem, u, counts, 1);
    if (all_u)
        scaffold_write(problem, all_u, v);
    free(all_u);
    free(v);
    free(u);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    Problem problem;
    MPI_Comm_rank(MPI_COMM_WORLD, &problem.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &problem.ranks);
    double *matrix = scaffold_read(&problem);

    const Rows rows = deal_rows(&problem, matrix);
    int counts[problem.ranks];
    MPI_Allgather(&rows.count, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    if (scaffold_check_counts(&problem, counts)) {
        scaffold_check_rows(&problem, &rows, counts, matrix);
        scaffold_fill_in(&problem, &rows, counts);
    }

    free(rows.times);
    free(matrix);
    MPI_Finalize();
    return 0;
}
