// ranks: 2
// expect: runtime_error
// says: MPI_Finalize
#include "suite.h"

int main(void) {
    start();
    if (rank == 0)
        puts("done");
    return 0;
}
