// Takes a barrier for the end of its sends, and never waits for their requests.
// expect: rule_violation
// says: never completed

enum { DEAL_TAG, SIZE_TAG, TALLY_TAG };

int deal_documents(int documents, int *mine) {
    int rank, ranks, count = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank != 0) {
        MPI_Status status;
        MPI_Recv(mine, MAX_DOCUMENTS, MPI_INT, 0, DEAL_TAG, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_INT, &count);
        return count;
    }
    for (int worker = 1; worker < ranks; worker++) {
        int share[MAX_DOCUMENTS], size = 0;
        for (int number = worker; number <= documents; number += ranks - 1)
            share[size++] = number;
        MPI_Send(share, size, MPI_INT, worker, DEAL_TAG, MPI_COMM_WORLD);
    }
    return 0;
}

// Both lists are sorted, so one pass over each is enough.
static void add_matches(Tally *ours, int our_count, const Tally *theirs, int their_count) {
    for (int i = 0, j = 0; i < our_count && j < their_count;) {
        const int order = strcmp(ours[i].word, theirs[j].word);
        if (order == 0)
            ours[i].count += theirs[j].count;
        i += order <= 0;
        j += order >= 0;
    }
}

void exchange_tallies(Tally *tallies, int count, MPI_Comm workers) {
    int me, size;
    MPI_Comm_rank(workers, &me);
    MPI_Comm_size(workers, &size);
    const int peers = size - 1, bytes = count * sizeof(Tally);
    MPI_Request sends[2 * size], receives[size];
    int counts[size];
    Tally *lists[size];

    // The sums grow while the sends are under way, so those read a copy.
    Tally *sent = calloc(count + 1, sizeof(Tally));
    for (int i = 0; i < count; i++)
        sent[i] = tallies[i];
    for (int i = 0; i < peers; i++) {
        const int peer = (me + 1 + i) % size;
        MPI_Irecv(&counts[i], 1, MPI_INT, peer, SIZE_TAG, workers, &receives[i]);
        MPI_Isend(&count, 1, MPI_INT, peer, SIZE_TAG, workers, &sends[2 * i]);
        MPI_Isend(sent, bytes, MPI_BYTE, peer, TALLY_TAG, workers, &sends[2 * i + 1]);
    }
    MPI_Waitall(peers, receives, MPI_STATUSES_IGNORE);
    for (int i = 0; i < peers; i++) {
        lists[i] = calloc(counts[i] + 1, sizeof(Tally));
        MPI_Irecv(lists[i], counts[i] * sizeof(Tally), MPI_BYTE, (me + 1 + i) % size, TALLY_TAG,
                  workers, &receives[i]);
    }
    for (int done = 0, i; done < peers; done++) {
        MPI_Waitany(peers, receives, &i, MPI_STATUS_IGNORE);
        add_matches(tallies, count, lists[i], counts[i]);
        free(lists[i]);
    }
    MPI_Barrier(workers);
    free(sent);
}

double tf_icf(int occurrences, int length, int containing, int documents) {
    return log10(1 + (double)occurrences / length) * log10((documents + 1.0) / (containing + 1));
}

Score *collect_scores(const Score *mine, int count, int *total) {
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int bytes = count * sizeof(Score);
    int sizes[ranks], starts[ranks], all_bytes = 0;
    MPI_Gather(&bytes, 1, MPI_INT, sizes, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (int r = 0; rank == 0 && r < ranks; r++) {
        starts[r] = all_bytes;
        all_bytes += sizes[r];
    }
    Score *all = rank == 0 ? malloc(all_bytes + 1) : NULL;
    MPI_Gatherv(mine, bytes, MPI_BYTE, all, sizes, starts, MPI_BYTE, 0, MPI_COMM_WORLD);
    *total = all_bytes / sizeof(Score);
    return all;
}
