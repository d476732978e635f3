void exchange_halos(const Block *block, bool blocking) {
    int rank = block->rank;
    int n = block->count;
    if (blocking) {
        if (rank > 0) {
            MPI_Send(&block->f[1], 1, MPI_DOUBLE, rank - 1, 0, MPI_COMM_WORLD);
            MPI_Recv(&block->f[0], 1, MPI_DOUBLE, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        if (rank < block->ranks - 1) {
            MPI_Recv(&block->f[n + 1], 1, MPI_DOUBLE, rank + 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(&block->f[n], 1, MPI_DOUBLE, rank + 1, 0, MPI_COMM_WORLD);
        }
    } else {
        MPI_Request reqs[4];
        int used = 0;
        if (rank > 0) {
            MPI_Isend(&block->f[1], 1, MPI_DOUBLE, rank - 1, 0, MPI_COMM_WORLD, &reqs[used++]);
            MPI_Irecv(&block->f[0], 1, MPI_DOUBLE, rank - 1, 0, MPI_COMM_WORLD, &reqs[used++]);
        }
        if (rank < block->ranks - 1) {
            MPI_Isend(&block->f[n], 1, MPI_DOUBLE, rank + 1, 0, MPI_COMM_WORLD, &reqs[used++]);
            MPI_Irecv(&block->f[n + 1], 1, MPI_DOUBLE, rank + 1, 0, MPI_COMM_WORLD, &reqs[used++]);
        }
        MPI_Waitall(used, reqs, MPI_STATUSES_IGNORE);
    }
}

void differentiate(const Block *block, double *slope) {
    for (int i = 0; i < block->count; i++) {
        slope[i] = (block->f[i + 2] - block->f[i]) / (2.0 * block->dx);
    }
}

void collect_by_gather(const Block *block, const double *mine, double *all) {
    int *displs = malloc(block->ranks * sizeof(int));
    displs[0] = 0;
    for (int i = 1; i < block->ranks; i++) {
        displs[i] = displs[i - 1] + block->counts[i - 1];
    }
    MPI_Gatherv(mine, block->count, MPI_DOUBLE, all, block->counts, displs, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    free(displs);
}

void collect_by_hand(const Block *block, const double *mine, double *all, bool blocking) {
    MPI_Request req;
    if (block->rank == 0) {
        int offset = block->count;
        for (int i = 0; i < offset; i++) {
            all[i] = mine[i];
        }
        for (int i = 1; i < block->ranks; i++) {
            if (blocking) {
                MPI_Recv(all + offset, block->counts[i], MPI_DOUBLE, i, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            } else {
                MPI_Irecv(all + offset, block->counts[i], MPI_DOUBLE, i, 1, MPI_COMM_WORLD, &req);
                MPI_Wait(&req, MPI_STATUS_IGNORE);
            }
            offset += block->counts[i];
        }
    } else if (blocking) {
        MPI_Send(mine, block->count, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD);
    } else {
        MPI_Isend(mine, block->count, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD, &req);
        MPI_Wait(&req, MPI_STATUS_IGNORE);
    }
}
