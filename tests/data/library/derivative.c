// Another answer: halos move in two sweeps with MPI_PROC_NULL at the ends, the gather is in place,
// and the collection by hand goes up a binomial tree.
static void shift(const double *out, int to, double *in, int from, int count, bool blocking) {
    if (blocking) {
        MPI_Recv(in, count, MPI_DOUBLE, from, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(out, count, MPI_DOUBLE, to, 7, MPI_COMM_WORLD);
        return;
    }
    MPI_Request requests[2];
    MPI_Isend(out, count, MPI_DOUBLE, to, 7, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(in, count, MPI_DOUBLE, from, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[1]);
    for (int left = 2, which; left > 0; left--)
        MPI_Waitany(2, requests, &which, MPI_STATUS_IGNORE);
}

static int points_between(const Block *block, int first, int end) {
    int points = 0;
    for (int r = first; r < end && r < block->ranks; r++)
        points += block->counts[r];
    return points;
}

void exchange_halos(const Block *block, bool blocking) {
    const int left = block->rank > 0 ? block->rank - 1 : MPI_PROC_NULL;
    const int right = block->rank + 1 < block->ranks ? block->rank + 1 : MPI_PROC_NULL;
    shift(&block->f[1], left, &block->f[block->count + 1], right, 1, blocking);
    shift(&block->f[block->count], right, &block->f[0], left, 1, blocking);
}

void differentiate(const Block *block, double *slope) {
    const double scale = 0.5 / block->dx;
    for (int i = 0; i < block->count; i++)
        slope[i] = scale * block->f[i + 2] - scale * block->f[i];
}

void collect_by_gather(const Block *block, const double *mine, double *all) {
    int firsts[block->ranks];
    for (int r = 0; r < block->ranks; r++)
        firsts[r] = points_between(block, 0, r);
    if (all)
        memcpy(all, mine, sizeof(double) * block->count);
    MPI_Gatherv(all ? MPI_IN_PLACE : mine, block->count, MPI_DOUBLE, all, block->counts, firsts,
                MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

void collect_by_hand(const Block *block, const double *mine, double *all, bool blocking) {
    const int rank = block->rank;
    double *held = all ? all : malloc(sizeof(double) * points_between(block, rank, block->ranks));
    double unused = 0;
    int count = block->count;
    memcpy(held, mine, sizeof(double) * count);
    for (int step = 1; step < block->ranks; step *= 2) {
        if (rank & step) {
            shift(held, rank - step, held + count, MPI_PROC_NULL, count, blocking);
            break;
        }
        const int more = points_between(block, rank + step, rank + 2 * step);
        if (more)
            shift(&unused, MPI_PROC_NULL, held + count, rank + step, more, blocking);
        count += more;
    }
    if (!all)
        free(held);
}
