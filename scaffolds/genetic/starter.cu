// Your kernels go here. Every pointer is to device memory, and outputs start with any value.

// fitness[i] = the number of samples that individual i classifies rightly.
void evaluate(Population population, Samples samples, int *fitness) {}

// parents[2 * c] and parents[2 * c + 1] = the winners of child c's two tournaments.
void select_parents(const int *fitness, int size, Dice dice, int *parents) {}

// `children` has the size and the length of `population`.
void cross_over(Population population, const int *parents, Dice dice, Population children) {}

// Leaves the fittest genome that it finds in `best`.
void evolve(Samples samples, uint32_t seed, int *best) {}
