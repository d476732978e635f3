// NCCL calls across MPI ranks that cannot complete, and one that only takes long.
#include "programs/ranks.h"

#include <fstream>
#include <string>
#include <unistd.h>

static bool has_reported_waiting(int other) {
    std::ifstream events("events." + std::to_string(other));
    for (std::string line; getline(events, line);)
        if (line.find("\"waiting\"") != line.npos)
            return true;
    return false;
}

int main(int, char **argv) {
    std::string name = argv[1];
    join();
    int *values = numbered<int>(8);
    if (name == "send_first") {
        ncclSend(values, 8, ncclInt, 1 - rank, comm, stream); // send_first
        ncclRecv(values, 8, ncclInt, 1 - rank, comm, stream);
    }
    while (name == "late" && rank == 2 && !(has_reported_waiting(0) && has_reported_waiting(1)))
        usleep(10000);
    if (name == "left" && rank == 2) {
        ncclCommDestroy(comm);
        // Open MPI 4's mpirun may hang if it ends a job while a rank is in MPI_Finalize.
        for (;;)
            pause();
    }
    if (name == "late" || name == "left")
        ncclAllReduce(values, values, 8, ncclInt, ncclSum, comm, stream); // all_reduce
    cudaStreamSynchronize(stream);
    leave();
}
