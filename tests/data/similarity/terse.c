#define WORLD MPI_COMM_WORLD

static void pass(double *from, int dest, double *into, int source, bool blocking) {
    MPI_Status statuses[2];
    MPI_Request pending[2];
    if (!blocking) {
        MPI_Irecv(into, 1, MPI_DOUBLE, source, 7, WORLD, pending);
        MPI_Isend(from, 1, MPI_DOUBLE, dest, 7, WORLD, pending + 1);
        MPI_Waitall(2, pending, statuses);
    } else
        MPI_Sendrecv(from, 1, MPI_DOUBLE, dest, 7, into, 1, MPI_DOUBLE, source, 7, WORLD, statuses);
}

void exchange_halos(const Block *b, bool blocking) {
    int below = b->rank - 1, above = b->rank + 1;
    if (below < 0) below = MPI_PROC_NULL;
    if (above == b->ranks) above = MPI_PROC_NULL;
    pass(b->f + 1, below, b->f + b->count + 1, above, blocking);
    pass(b->f + b->count, above, b->f, below, blocking);
}

void differentiate(const Block *b, double *slope) {
    for (int i = 1; i <= b->count; ++i) {
        double rise = b->f[i + 1] - b->f[i - 1];
        slope[i - 1] = 0.5 * rise / b->dx;
    }
}

void collect_by_gather(const Block *b, const double *mine, double *all) {
    int starts[b->ranks], sum = 0;
    for (int p = 0; p < b->ranks; ++p) {
        starts[p] = sum;
        sum += b->counts[p];
    }
    MPI_Gatherv(mine, b->count, MPI_DOUBLE, all, b->counts, starts, MPI_DOUBLE, 0, WORLD);
}

void collect_by_hand(const Block *b, const double *mine, double *all, bool blocking) {
    MPI_Request *pending = calloc(b->ranks, sizeof *pending);
    int open = 0;
    if (b->rank && blocking) MPI_Send(mine, b->count, MPI_DOUBLE, 0, 8, WORLD);
    else if (b->rank) MPI_Isend(mine, b->count, MPI_DOUBLE, 0, 8, WORLD, pending + open++);
    else memcpy(all, mine, b->count * sizeof *mine);
    for (int p = 1, at = b->count; !b->rank && p < b->ranks; at += b->counts[p++])
        if (blocking) MPI_Recv(&all[at], b->counts[p], MPI_DOUBLE, p, 8, WORLD, MPI_STATUS_IGNORE);
        else MPI_Irecv(&all[at], b->counts[p], MPI_DOUBLE, p, 8, WORLD, pending + open++);
    while (open--) MPI_Wait(pending + open, MPI_STATUS_IGNORE);
    free(pending);
}
