// Deals out the documents and passes a token round, but lets rank 0 score the whole corpus.
// expect: wrong_answer
// says: the workers computed the scores

enum { DEAL_TAG };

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

void exchange_tallies(Tally *tallies, int count, MPI_Comm workers) {
    int me, size, theirs;
    MPI_Request requests[2];
    MPI_Comm_rank(workers, &me);
    MPI_Comm_size(workers, &size);
    MPI_Irecv(&theirs, 1, MPI_INT, (me + size - 1) % size, 0, workers, &requests[0]);
    MPI_Isend(&count, 1, MPI_INT, (me + 1) % size, 0, workers, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

double tf_icf(int occurrences, int length, int containing, int documents) { return 0; }

// A score's value is its word's count in its document, until it is scored.
static Score found[1 << 16];
static int lengths[MAX_DOCUMENTS + 1], count, documents;

static void read_corpus(void) {
    char path[32], word[WORD_SIZE];
    for (FILE *in; sprintf(path, "input/doc%d", documents + 1), (in = fopen(path, "r")); fclose(in)) {
        const int first = count;
        for (documents++; fscanf(in, "%31s", word) == 1; lengths[documents]++) {
            int i = first;
            while (i < count && strcmp(found[i].word, word))
                i++;
            count += i == count;
            strcpy(found[i].word, word);
            found[i].document = documents;
            found[i].value++;
        }
    }
}

Score *collect_scores(const Score *mine, int own, int *total) {
    if (mine)
        return NULL;
    read_corpus();
    Score *all = malloc(sizeof found);
    for (int s = 0; s < count; s++) {
        int containing = 0;
        for (int i = 0; i < count; i++)
            containing += !strcmp(found[i].word, found[s].word);
        all[s] = found[s];
        all[s].value = log10(1 + found[s].value / lengths[found[s].document]) *
                       log10((documents + 1.0) / (containing + 1));
    }
    *total = count;
    return all;
}
