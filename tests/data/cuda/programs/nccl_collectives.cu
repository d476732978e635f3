// Every collective across MPI ranks, with buffers that take several rounds.
#include "ranks.h"

template <class T> void all_reduce(const char *label, ncclDataType_t type, ncclRedOp_t reduction, size_t n) {
    T *values = numbered<T>(n);
    CHECK(ncclAllReduce(values, values, n, type, reduction, comm, stream));
    show_all(label, values, n);
}

int main() {
    join();
    size_t n = 50001;
    all_reduce<float>("sum", ncclFloat, ncclSum, n);
    all_reduce<double>("average", ncclDouble, ncclAvg, n);
    all_reduce<long long>("product", ncclInt64, ncclProd, 5);
    all_reduce<unsigned char>("maximum", ncclUint8, ncclMax, 7);
    all_reduce<int>("minimum", ncclInt, ncclMin, n);
    int *from = numbered<int>(n * ranks), *to = numbered<int>(n * ranks);
    CHECK(ncclBroadcast(from, to, n, ncclInt, 1, comm, stream));
    show_all("broadcast", to, n);
    CHECK(ncclReduce(from, to, n, ncclInt, ncclSum, ranks - 1, comm, stream));
    show_all("reduce", to, n);
    CHECK(ncclAllGather(from, to, n, ncclInt, comm, stream));
    show_all("all-gather", to, n * ranks);
    CHECK(ncclReduceScatter(from, to, n, ncclInt, ncclSum, comm, stream));
    show_all("reduce-scatter", to, n);
    CHECK(ncclAlltoAll(from, to, n, ncclInt, comm, stream));
    show_all("all-to-all", to, n * ranks);
    CHECK(ncclScatter(from, to, n, ncclInt, 1, comm, stream));
    CHECK(ncclGather(from, to, n - 1, ncclInt, 0, comm, stream));
    show_all("scatter, gather", to, n * ranks);
    CHECK(ncclReduceScatter(from, from + rank * n, n, ncclInt, ncclMax, comm, stream));
    CHECK(ncclAllGather(from + rank * n, from, n, ncclInt, comm, stream));
    show_all("in place", from, n * ranks);
    leave();
}
