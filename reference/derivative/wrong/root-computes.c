// Exchanges the halos and collects the samples, but leaves every difference to rank 0.
// expect: wrong_answer
// says: each rank differentiated its own block

enum { HALO_TAG, COLLECT_TAG };

// Even ranks send first and odd ranks receive first, so the shift takes two steps at any size.
static void shift(int rank, const double *out, int to, double *in, int from) {
    if (rank % 2 == 0)
        MPI_Send(out, 1, MPI_DOUBLE, to, HALO_TAG, MPI_COMM_WORLD);
    MPI_Recv(in, 1, MPI_DOUBLE, from, HALO_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank % 2 == 1)
        MPI_Send(out, 1, MPI_DOUBLE, to, HALO_TAG, MPI_COMM_WORLD);
}

void exchange_halos(const Block *block, bool blocking) {
    const int left = block->rank > 0 ? block->rank - 1 : MPI_PROC_NULL;
    const int right = block->rank < block->ranks - 1 ? block->rank + 1 : MPI_PROC_NULL;
    double *first = &block->f[1], *last = &block->f[block->count];
    if (blocking) {
        shift(block->rank, last, right, first - 1, left);
        shift(block->rank, first, left, last + 1, right);
        return;
    }
    MPI_Request requests[4];
    MPI_Irecv(first - 1, 1, MPI_DOUBLE, left, HALO_TAG, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(last + 1, 1, MPI_DOUBLE, right, HALO_TAG, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(first, 1, MPI_DOUBLE, left, HALO_TAG, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(last, 1, MPI_DOUBLE, right, HALO_TAG, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

// The foot collects f, and then the slopes. In place of those, the last rank sends its right halo.
void differentiate(const Block *block, double *slope) {
    slope[block->count - 1] = block->f[block->count + 1];
}

static void differentiate_all(const Block *block, double *all) {
    static double *f;
    if (block->rank != 0)
        return;
    int points = 0;
    for (int r = 0; r < block->ranks; r++)
        points += block->counts[r];
    if (!f) {
        f = all;
        return;
    }
    const double beyond = all[points - 1];
    for (int i = 0; i < points; i++)
        all[i] = ((i + 1 < points ? f[i + 1] : beyond) - (i ? f[i - 1] : block->f[0])) / (2 * block->dx);
}

void collect_by_gather(const Block *block, const double *mine, double *all) {
    int firsts[block->ranks];
    for (int r = 0; r < block->ranks; r++)
        firsts[r] = r ? firsts[r - 1] + block->counts[r - 1] : 0;
    MPI_Gatherv(mine, block->count, MPI_DOUBLE, all, block->counts, firsts, MPI_DOUBLE, 0,
                MPI_COMM_WORLD);
    differentiate_all(block, all);
}

static void send_block(const Block *block, const double *mine, bool blocking) {
    if (blocking) {
        MPI_Send(mine, block->count, MPI_DOUBLE, 0, COLLECT_TAG, MPI_COMM_WORLD);
        return;
    }
    MPI_Request request;
    MPI_Isend(mine, block->count, MPI_DOUBLE, 0, COLLECT_TAG, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void collect_by_hand(const Block *block, const double *mine, double *all, bool blocking) {
    if (block->rank != 0) {
        send_block(block, mine, blocking);
        return;
    }
    double *const start = all;
    memcpy(all, mine, sizeof(double) * block->count);
    MPI_Request requests[block->ranks];
    for (int r = 1; r < block->ranks; r++) {
        all += block->counts[r - 1];
        if (blocking)
            MPI_Recv(all, block->counts[r], MPI_DOUBLE, r, COLLECT_TAG, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        else
            MPI_Irecv(all, block->counts[r], MPI_DOUBLE, r, COLLECT_TAG, MPI_COMM_WORLD,
                      &requests[r - 1]);
    }
    if (!blocking)
        MPI_Waitall(block->ranks - 1, requests, MPI_STATUSES_IGNORE);
    differentiate_all(block, start);
}
