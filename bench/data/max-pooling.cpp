// A right answer to max-pooling with the MPI:: bindings of Open MPI 4, as older courses teach them.
Layout describe_tiles(const Grid &grid) {
    MPI::Datatype strided = MPI::INT.Create_vector(grid.tile_rows, grid.tile_columns, grid.columns);
    MPI::Datatype resized = strided.Create_resized(0, sizeof(int));
    resized.Commit();
    strided.Free();

    Layout layout;
    layout.tile_type = resized;
    for (int rank = 0; rank < MPI::COMM_WORLD.Get_size(); rank++) {
        layout.counts.push_back(1);
        layout.displacements.push_back(rank / grid.side * grid.tile_rows * grid.columns +
                                       rank % grid.side * grid.tile_columns);
    }
    return layout;
}

void scatter_tiles(const Layout &layout, const std::vector<int> &image, std::vector<int> &tile) {
    MPI::COMM_WORLD.Scatterv(image.data(), layout.counts.data(), layout.displacements.data(),
                             layout.tile_type, tile.data(), tile.size(), MPI::INT, 0);
}
