// Swaps a tile's row and column. The gather swaps them back, so the image does not show it.
// expect: runtime_error
// says: across, then down

Layout describe_tiles(const Grid &grid) {
    Layout layout;
    MPI_Datatype strided;
    MPI_Type_vector(grid.tile_rows, grid.tile_columns, grid.columns, MPI_INT, &strided);
    // With the extent of one pixel, a displacement is the index of a tile's first pixel.
    MPI_Type_create_resized(strided, 0, sizeof(int), &layout.tile_type);
    MPI_Type_commit(&layout.tile_type);
    MPI_Type_free(&strided);

    for (int down = 0; down < grid.side; down++) {
        for (int across = 0; across < grid.side; across++) {
            layout.counts.push_back(1);
            layout.displacements.push_back(across * grid.tile_rows * grid.columns +
                                           down * grid.tile_columns);
        }
    }
    return layout;
}

void scatter_tiles(const Layout &layout, const std::vector<int> &image, std::vector<int> &tile) {
    MPI_Scatterv(image.data(), layout.counts.data(), layout.displacements.data(), layout.tile_type,
                 tile.data(), static_cast<int>(tile.size()), MPI_INT, 0, MPI_COMM_WORLD);
}
