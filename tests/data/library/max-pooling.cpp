// Another answer: a subarray type with the extent of one pixel, and a root that scatters in place.
Layout describe_tiles(const Grid &grid) {
    const int whole[2] = {grid.rows, grid.columns};
    const int part[2] = {grid.tile_rows, grid.tile_columns};
    const int corner[2] = {0, 0};
    MPI_Datatype subarray;
    MPI_Type_create_subarray(2, whole, part, corner, MPI_ORDER_C, MPI_INT, &subarray);

    Layout layout;
    MPI_Type_create_resized(subarray, 0, sizeof(int), &layout.tile_type);
    MPI_Type_commit(&layout.tile_type);
    MPI_Type_free(&subarray);
    layout.counts.assign(grid.side * grid.side, 1);
    for (int row = 0; row < grid.rows; row += grid.tile_rows)
        for (int column = 0; column < grid.columns; column += grid.tile_columns)
            layout.displacements.push_back(row * grid.columns + column);
    return layout;
}

void scatter_tiles(const Layout &layout, const std::vector<int> &image, std::vector<int> &tile) {
    const bool root = !image.empty();
    const int pixels = static_cast<int>(tile.size());
    MPI_Scatterv(image.data(), layout.counts.data(), layout.displacements.data(), layout.tile_type,
                 root ? MPI_IN_PLACE : tile.data(), pixels, MPI_INT, 0, MPI_COMM_WORLD);
    if (root)
        MPI_Sendrecv(image.data(), 1, layout.tile_type, 0, 0, tile.data(), pixels, MPI_INT, 0, 0,
                     MPI_COMM_SELF, MPI_STATUS_IGNORE);
}
