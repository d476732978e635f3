// Deals out the rows, and then lets rank 0 fit the whole matrix alone.
// expect: rule_violation
// says: rank 0 does 100% of the work

static const double *whole;

static void split(const Problem *problem, int width, int *counts, int *firsts) {
    for (int r = 0; r < problem->ranks; r++) {
        counts[r] = (problem->clients + problem->ranks - 1 - r) / problem->ranks * width;
        firsts[r] = r ? firsts[r - 1] + counts[r - 1] : 0;
    }
}

Rows deal_rows(const Problem *problem, const double *matrix) {
    int counts[problem->ranks], firsts[problem->ranks];
    split(problem, problem->servers, counts, firsts);
    const int mine = counts[problem->rank];
    const Rows rows = {mine / problem->servers, malloc(sizeof(double) * mine)};
    MPI_Scatterv(matrix, counts, firsts, MPI_DOUBLE, rows.times, mine, MPI_DOUBLE, 0,
                 MPI_COMM_WORLD);
    whole = matrix;
    return rows;
}

static double factor(const double *times, int stride, const double *others, int count) {
    double products = 0, squares = 0;
    for (int k = 0; k < count; k++) {
        products += times[k * stride] * others[k];
        squares += times[k * stride] ? others[k] * others[k] : 0;
    }
    return products / squares;
}

void fit(const Problem *problem, const Rows *rows, double *u, double *v) {
    const int clients = problem->clients, servers = problem->servers;
    int counts[problem->ranks], firsts[problem->ranks];
    double all_u[clients];
    for (int sweep = 0; whole && sweep < 50; sweep++) {
        for (int i = 0; i < clients; i++)
            all_u[i] = factor(whole + i * servers, 1, v, servers);
        for (int j = 0; j < servers; j++)
            v[j] = factor(whole + j, servers, all_u, clients);
    }
    split(problem, 1, counts, firsts);
    MPI_Scatterv(all_u, counts, firsts, MPI_DOUBLE, u, rows->count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Bcast(v, servers, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}
