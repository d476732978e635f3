// Another answer: the master scatters ranges of documents, the tallies go round a ring and are
// sized by MPI_Probe, and the scores come by MPI_Gatherv.
int deal_documents(int documents, int *mine) {
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int ranges[ranks][2], range[2];
    for (int r = 0; r < ranks; r++) {
        ranges[r][0] = r ? documents * (r - 1) / (ranks - 1) : 0;
        ranges[r][1] = documents * r / (ranks - 1);
    }
    MPI_Scatter(ranges, 2, MPI_INT, range, 2, MPI_INT, 0, MPI_COMM_WORLD);
    for (int i = 0; i < range[1] - range[0]; i++)
        mine[i] = range[1] - i;
    return range[1] - range[0];
}

static void add_matches(Tally *own, int count, const Tally *other, int others) {
    for (int i = 0, j = 0; i < count && j < others;) {
        const int order = strcmp(own[i].word, other[j].word);
        if (order == 0)
            own[i].count += other[j].count;
        i += order <= 0;
        j += order >= 0;
    }
}

void exchange_tallies(Tally *tallies, int count, MPI_Comm workers) {
    int rank, ranks, bytes = count * sizeof(Tally);
    MPI_Comm_rank(workers, &rank);
    MPI_Comm_size(workers, &ranks);
    Tally *passing = malloc(bytes + 1);
    if (count)
        memcpy(passing, tallies, bytes);
    for (int step = 1; step < ranks; step++) {
        MPI_Request requests[2];
        MPI_Status status;
        MPI_Isend(passing, bytes, MPI_BYTE, (rank + 1) % ranks, step, workers, &requests[0]);
        MPI_Probe(MPI_ANY_SOURCE, step, workers, &status);
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        Tally *arriving = malloc(bytes + 1);
        MPI_Irecv(arriving, bytes, MPI_BYTE, status.MPI_SOURCE, step, workers, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        add_matches(tallies, count, arriving, bytes / sizeof(Tally));
        free(passing);
        passing = arriving;
    }
    free(passing);
}

double tf_icf(int occurrences, int length, int containing, int documents) {
    return (log10(length + occurrences) - log10(length)) *
           (log10(documents + 1) - log10(containing + 1));
}

Score *collect_scores(const Score *mine, int count, int *total) {
    int rank, ranks, bytes = count * sizeof(Score), sum = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int sizes[ranks], firsts[ranks];
    MPI_Gather(&bytes, 1, MPI_INT, sizes, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (int r = 0; rank == 0 && r < ranks; r++) {
        firsts[r] = sum;
        sum += sizes[r];
    }
    Score *all = rank == 0 ? malloc(sum + 1) : NULL;
    MPI_Gatherv(mine, bytes, MPI_BYTE, all, sizes, firsts, MPI_BYTE, 0, MPI_COMM_WORLD);
    *total = sum / sizeof(Score);
    return all;
}
