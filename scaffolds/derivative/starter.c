// All four functions are called on every rank.

void exchange_halos(const Block *block, bool blocking) {
    // Your code: fill block->f[0] and block->f[block->count + 1] from the neighbours.
}

void differentiate(const Block *block, double *slope) {
    // Your code: slope[i] is the central difference at block->f[i + 1].
}

// `mine` holds block->count values. `all` has room for every point on rank 0, and is NULL elsewhere.
void collect_by_gather(const Block *block, const double *mine, double *all) {
    // Your code: MPI_Gatherv.
}

void collect_by_hand(const Block *block, const double *mine, double *all, bool blocking) {
    // Your code: the same result, by point-to-point calls.
}
