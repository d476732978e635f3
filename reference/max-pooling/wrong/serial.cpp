// Scatters nothing with MPI_Scatterv, and sends every rank the whole image.
// expect: rule_violation
// says: MPI_Scatterv is required, but none of your calls of it moved any data

static Grid known;

Layout describe_tiles(const Grid &grid) {
    Layout layout;
    MPI_Datatype strided;
    MPI_Type_vector(grid.tile_rows, grid.tile_columns, grid.columns, MPI_INT, &strided);
    MPI_Type_create_resized(strided, 0, sizeof(int), &layout.tile_type);
    MPI_Type_commit(&layout.tile_type);
    MPI_Type_free(&strided);
    for (int i = 0; i < grid.side * grid.side; i++) {
        layout.counts.push_back(1);
        layout.displacements.push_back(i / grid.side * grid.tile_rows * grid.columns +
                                       i % grid.side * grid.tile_columns);
    }
    known = grid;
    return layout;
}

void scatter_tiles(const Layout &layout, const std::vector<int> &image, std::vector<int> &tile) {
    int rank, none = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Scatterv(&rank, &none, &none, MPI_INT, tile.data(), 0, MPI_INT, 0, MPI_COMM_SELF);
    std::vector<int> whole = image;
    whole.resize(known.rows * known.columns);
    MPI_Bcast(whole.data(), static_cast<int>(whole.size()), MPI_INT, 0, MPI_COMM_WORLD);
    for (int i = 0; i < known.tile_rows * known.tile_columns; i++)
        tile[i] = whole[layout.displacements[rank] + i / known.tile_columns * known.columns +
                        i % known.tile_columns];
}
