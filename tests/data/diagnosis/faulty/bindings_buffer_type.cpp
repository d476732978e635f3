// ranks: 2
// expect: runtime_error
// says: MPI_Bcast is told MPI_INT, but heat.data\(\) points to double
// says: MPI_Allgather writes 16 bytes \(2 ranks x 2 MPI_INT\), but the buffer \(all.data\(\)\) has room for at most 12
#include "suite.h"

#include <vector>

int main(void) {
    start();
    std::vector<double> heat(4);
    std::vector<int> mine(2), all(3);
    MPI::COMM_WORLD.Bcast(heat.data(), 4, MPI::INT, 0); // here
    MPI::COMM_WORLD.Allgather(mine.data(), 2, MPI::INT, all.data(), 2, MPI::INT); // here
    return finish();
}
