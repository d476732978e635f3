// ranks: 2
// expect: runtime_error
// says: rank 1 exited with code
// also: slow
#include "suite.h"

int main(void) {
    start();
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    if (rank == 1)
        MPI_File_open(MPI_COMM_SELF, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    return finish();
}
