namespace scaffold {

static void insist(bool holds, const char *complaint) {
    if (holds)
        return;
    std::cerr << complaint << std::endl;
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static std::vector<int> example_image(int size[2]) {
    size[0] = 12;
    size[1] = 6;
    std::vector<int> image(size[0] * size[1]);
    std::iota(image.begin(), image.end(), 0);
    return image;
}

static std::vector<int> read_image(int size[2]) {
    std::cin >> size[0] >> size[1];
    insist(std::cin && size[0] > 0 && size[1] > 0, "the input must start with rows and columns");
    std::vector<int> image(size[0] * size[1]);
    for (int &pixel : image)
        std::cin >> pixel;
    insist(!std::cin.fail(), "the input has too few pixels");
    return image;
}

static Grid make_grid(int rows, int columns, int ranks) {
    const int side = static_cast<int>(std::lround(std::sqrt(ranks)));
    insist(side * side == ranks, "the number of ranks must be a square");
    insist(rows % side == 0 && columns % side == 0, "the image must divide into equal tiles");
    return {rows, columns, side, rows / side, columns / side};
}

static void print_image(const char *title, const std::vector<int> &image, const Grid &grid) {
    std::cout << title << '\n';
    for (int row = 0; row < grid.rows; row++) {
        std::cout << '|';
        for (int column = 0; column < grid.columns; column++)
            std::cout << '\t' << image[row * grid.columns + column];
        std::cout << "\t|\n";
    }
    std::cout << std::endl;
}

static void pool(std::vector<int> &image, const Grid &grid) {
    const std::size_t ranks = grid.side * grid.side;
    Layout layout = describe_tiles(grid);
    insist(layout.tile_type != MPI_DATATYPE_NULL, "describe_tiles gave no tile_type");
    insist(layout.counts.size() == ranks && layout.displacements.size() == ranks,
           "describe_tiles must give a count and a displacement for every rank");

    std::vector<int> tile(grid.tile_rows * grid.tile_columns);
    scatter_tiles(layout, image, tile);
    const int maximum = *std::max_element(tile.begin(), tile.end());
    std::fill(tile.begin(), tile.end(), maximum);
    MPI_Gatherv(tile.data(), static_cast<int>(tile.size()), MPI_INT, image.data(),
                layout.counts.data(), layout.displacements.data(), layout.tile_type, 0,
                MPI_COMM_WORLD);
    MPI_Type_free(&layout.tile_type);
}

} // namespace scaffold

// With the argument "-", the image comes from standard input.
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    int size[2] = {0, 0};
    std::vector<int> image;
    if (rank == 0)
        image = argc > 1 ? scaffold::read_image(size) : scaffold::example_image(size);
    MPI_Bcast(size, 2, MPI_INT, 0, MPI_COMM_WORLD);
    const Grid grid = scaffold::make_grid(size[0], size[1], ranks);

    if (rank == 0)
        scaffold::print_image("original data:", image, grid);
    scaffold::pool(image, grid);
    if (rank == 0)
        scaffold::print_image("after max pooling:", image, grid);
    MPI_Finalize();
    return 0;
}
