// Called on every rank. `documents` is N on rank 0, and 0 on the workers. `mine` has room for
// MAX_DOCUMENTS numbers.
int deal_documents(int documents, int *mine) {
    // Your code: put this rank's document numbers, from 1 to N, in `mine`, and return how many.
    return 0;
}

// Called on the workers. `tallies` is sorted by word, and says in how many of this worker's
// documents each word occurs.
void exchange_tallies(Tally *tallies, int count, MPI_Comm workers) {
    // Your code: add the other workers' counts for the same words, with MPI_Isend and MPI_Irecv.
}

double tf_icf(int occurrences, int length, int containing, int documents) {
    // Your code: the formula.
    return 0;
}

// Called on every rank. Rank 0 has no scores of its own.
Score *collect_scores(const Score *mine, int count, int *total) {
    // Your code: on rank 0, set *total and return all scores in memory from malloc.
    return NULL;
}
