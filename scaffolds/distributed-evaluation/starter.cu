// Your kernels go here.

// Which of the `total` samples this rank evaluates.
Shard shard_of(int total, int rank, int ranks) { return {0, 0}; }

// Called once on every rank. `confusion` is classes x classes integers in this rank's device
// memory, with any values. Rank 0 must leave the counts for the whole test set there.
void evaluate(const Worker &worker, int *confusion) {
    // Your code: count this shard on the GPU, then bring the counts together.
}
