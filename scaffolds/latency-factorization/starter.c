// Both functions are called on every rank.

// `matrix` holds all rows on rank 0, and is NULL elsewhere. The foot frees the result's `times`.
Rows deal_rows(const Problem *problem, const double *matrix) {
    // Your code: allocate this rank's block with malloc, and fill it from rank 0.
    return (Rows){0, NULL};
}

// `u` has room for rows->count factors, and `v` for problem->servers. Both start as all ones.
void fit(const Problem *problem, const Rows *rows, double *u, double *v) {
    // Your code: make u[i] * v[j] close to each measured time, with the same v on all ranks.
}
