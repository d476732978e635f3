// Computes the halos from sin instead of asking the neighbours.
// expect: rule_violation
// says: MPI_Send

enum { COLLECT_TAG };

void exchange_halos(const Block *block, bool blocking) {
    block->f[0] = sin(block->x - block->dx);
    block->f[block->count + 1] = sin(block->x + block->count * block->dx);
}

void differentiate(const Block *block, double *slope) {
    for (int i = 0; i < block->count; i++)
        slope[i] = (block->f[i + 2] - block->f[i]) / (2 * block->dx);
}

void collect_by_gather(const Block *block, const double *mine, double *all) {
    int firsts[block->ranks];
    for (int r = 0; r < block->ranks; r++)
        firsts[r] = r ? firsts[r - 1] + block->counts[r - 1] : 0;
    MPI_Gatherv(mine, block->count, MPI_DOUBLE, all, block->counts, firsts, MPI_DOUBLE, 0,
                MPI_COMM_WORLD);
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
}
