// Your kernels go here.

// Makes one time step: reads `now`, and writes every cell of `next`.
void advance(Basin basin, State now, State next) {
    // Your code: the new heights, and from them the new sand fractions.
}
