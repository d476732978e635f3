// ranks: 3
// expect: passed
// test: forbid: [MPI_Sendrecv, MPI_Bcast, MPI_Allreduce, MPI_Barrier, MPI_Type_size_x]
#include "suite.h"

int main(void) {
    start();
    MPI_File file;
    static char data[100000];
    MPI_Sendrecv_replace(data, sizeof data, MPI_CHAR, right, 0, left, 0, WORLD, IGNORE);
    MPI_File_open(WORLD, "ranks.dat", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * sizeof rank, &rank, 1, MPI_INT, IGNORE);
    MPI_File_close(&file);
    return finish();
}
