#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>

#include <mpi.h>

// An image, stored row by row, cut into side x side tiles of one size: a tile for each rank.
struct Grid {
    int rows, columns;           // of the image
    int side;                    // tiles across, and tiles down
    int tile_rows, tile_columns; // of one tile
};

// Where the tiles lie in the image, in the terms of MPI_Scatterv and MPI_Gatherv.
struct Layout {
    MPI_Datatype tile_type = MPI_DATATYPE_NULL; // committed
    std::vector<int> counts, displacements;     // one of each for every rank
};

Layout describe_tiles(const Grid &grid);
void scatter_tiles(const Layout &layout, const std::vector<int> &image, std::vector<int> &tile);
