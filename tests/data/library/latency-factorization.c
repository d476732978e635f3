// Right, and unlike the reference: the last ranks get the longer blocks, by sends, and the fit is of
// the logarithms, for a fixed number of sweeps.
Rows deal_rows(const Problem *p, const double *matrix) {
    const int count = (p->rank + 1) * p->clients / p->ranks - p->rank * p->clients / p->ranks;
    Rows rows = {count, calloc(count * p->servers + 1, sizeof(double))};
    if (p->rank > 0) {
        MPI_Recv(rows.times, count * p->servers, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        return rows;
    }
    memcpy(rows.times, matrix, sizeof(double) * count * p->servers);
    for (int r = 1; r < p->ranks; r++) {
        const int first = r * p->clients / p->ranks, end = (r + 1) * p->clients / p->ranks;
        MPI_Send(matrix + first * p->servers, (end - first) * p->servers, MPI_DOUBLE, r, 0,
                 MPI_COMM_WORLD);
    }
    return rows;
}

void fit(const Problem *p, const Rows *rows, double *u, double *v) {
    const int n = p->servers;
    for (int sweep = 0; sweep < 20; sweep++) {
        double mine[2 * n], all[2 * n];
        memset(mine, 0, sizeof mine);
        for (int i = 0; i < rows->count; i++) {
            const double *row = rows->times + i * n;
            double sum = 0, seen = 0;
            for (int j = 0; j < n; j++)
                if (row[j] > 0)
                    sum += log(row[j] / v[j]), seen++;
            u[i] = exp(sum / seen);
            for (int j = 0; j < n; j++)
                if (row[j] > 0)
                    mine[j] += log(row[j] / u[i]), mine[n + j]++;
        }
        MPI_Reduce(mine, all, 2 * n, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
        for (int j = 0; p->rank == 0 && j < n; j++)
            v[j] = exp(all[j] / all[n + j]);
        MPI_Bcast(v, n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    }
}
