enum { MOST_SWEEPS = 200 };
static const double SETTLED = 1e-4;

static int rows_of(const Problem *problem, int rank) {
    return problem->clients / problem->ranks + (rank < problem->clients % problem->ranks);
}

Rows deal_rows(const Problem *problem, const double *matrix) {
    int counts[problem->ranks], firsts[problem->ranks];
    for (int r = 0; r < problem->ranks; r++) {
        counts[r] = rows_of(problem, r) * problem->servers;
        firsts[r] = r ? firsts[r - 1] + counts[r - 1] : 0;
    }
    const int mine = counts[problem->rank];
    const Rows rows = {rows_of(problem, problem->rank), malloc(sizeof(double) * mine)};
    MPI_Scatterv(matrix, counts, firsts, MPI_DOUBLE, rows.times, mine, MPI_DOUBLE, 0,
                 MPI_COMM_WORLD);
    return rows;
}

// A least-squares factor is products / squares.
typedef struct {
    double products, squares;
} Sums;

static void add(Sums *sums, double time, double other_factor) {
    if (time == 0)
        return;
    sums->products += time * other_factor;
    sums->squares += other_factor * other_factor;
}

static void fit_clients(const Rows *rows, int servers, double *u, const double *v) {
    for (int i = 0; i < rows->count; i++) {
        Sums sums = {0, 0};
        for (int j = 0; j < servers; j++)
            add(&sums, rows->times[i * servers + j], v[j]);
        u[i] = sums.products / sums.squares;
    }
}

// Both sums of every column travel in one message. Returns the largest relative change.
static double fit_servers(const Rows *rows, int servers, const double *u, double *v) {
    Sums sums[servers];
    memset(sums, 0, sizeof sums);
    for (int i = 0; i < rows->count; i++)
        for (int j = 0; j < servers; j++)
            add(&sums[j], rows->times[i * servers + j], u[i]);
    MPI_Allreduce(MPI_IN_PLACE, &sums[0].products, 2 * servers, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double change = 0;
    for (int j = 0; j < servers; j++) {
        const double next = sums[j].products / sums[j].squares;
        change = fmax(change, fabs(next / v[j] - 1));
        v[j] = next;
    }
    return change;
}

// All ranks have the same v, so they all stop after the same sweep.
void fit(const Problem *problem, const Rows *rows, double *u, double *v) {
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        fit_clients(rows, problem->servers, u, v);
        if (fit_servers(rows, problem->servers, u, v) < SETTLED)
            break;
    }
}
