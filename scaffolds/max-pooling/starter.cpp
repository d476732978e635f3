// Called on every rank.
Layout describe_tiles(const Grid &grid) {
    Layout layout;
    // Your code: make and commit layout.tile_type; fill layout.counts and layout.displacements.
    return layout;
}

// Called on every rank. `image` is empty except on rank 0; `tile` already has its size.
void scatter_tiles(const Layout &layout, const std::vector<int> &image, std::vector<int> &tile) {
    // Your code: one MPI_Scatterv.
}
