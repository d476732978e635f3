// Typical coursework, by its first argument. Each takes some tenths of a second.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <mpi.h>
#include <string>
#include <vector>

static int rank, ranks;

static int escape(double x, double y) {
    int steps = 0;
    for (double a = 0, b = 0; steps < 1000 && a * a + b * b < 4; steps++) {
        double next = a * a - b * b + x;
        b = 2 * a * b + y;
        a = next;
    }
    return steps;
}

static double mandelbrot_row(int row) {
    double sum = 0;
    for (int column = 0; column < 800; column++) sum += escape(column / 320.0 - 2, row / 400.0 - 1);
    return sum;
}

static double integral() {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = rank; i < 200000000; i += ranks) sum += 4 / (1 + (i * 5e-9) * (i * 5e-9));
    return sum;
}

static double product() {
    const int n = 700;
    std::vector<double> a(n * n, 1), b(n * n, 2), c(n * n);
#pragma omp parallel for
    for (int i = rank; i < n; i += ranks)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
    return c[0];
}

static double mandelbrot() {
    double sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
    for (int row = 0; row < 800; row++) sum += mandelbrot_row(row);
    return sum;
}

static double farm() {
    double sum = 0;
    MPI_Status status;
    for (int row = 0; !rank && row < 800 + ranks - 1; row++) {
        MPI_Recv(&sum, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        MPI_Send(&row, 1, MPI_INT, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
    }
    for (int row = 0; rank && row < 800; sum += mandelbrot_row(row)) {
        MPI_Send(&sum, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(&row, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &status);
    }
    return sum;
}

static double stencil() {
    const int n = 100000 / ranks, left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    std::vector<double> now(n + 2, 1), next(n + 2);
    for (int step = 0; step < 3000; step++) {
        MPI_Sendrecv(&now[1], 1, MPI_DOUBLE, left, 0, &now[n + 1], 1, MPI_DOUBLE, right, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp parallel for
        for (int i = 1; i <= n; i++) next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
        now.swap(next);
        MPI_Allreduce(MPI_IN_PLACE, &now[0], 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    return now[1];
}

static double histogram() {
    static long bins[256];
#pragma omp parallel for
    for (unsigned i = 0; i < 20000000; i++)
#pragma omp atomic
        bins[i * 2654435761u >> 24]++;
    return bins[0];
}

static void merge_sort(unsigned *from, unsigned *to) {
    if (to - from < 5000) return std::sort(from, to);
    unsigned *middle = from + (to - from) / 2;
#pragma omp task
    merge_sort(from, middle);
    merge_sort(middle, to);
#pragma omp taskwait
    std::inplace_merge(from, middle, to);
}

static double sort() {
    std::vector<unsigned> values(3000000);
    unsigned state = 1;
    for (auto &value : values) value = state = state * 1664525 + 1013904223;
#pragma omp parallel
#pragma omp single
    merge_sort(values.data(), values.data() + values.size());
    return values[0];
}

int main(int argc, char **argv) {
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const std::string name = argv[1];
    const double result = name == "integral"     ? integral()
                          : name == "product"    ? product()
                          : name == "mandelbrot" ? mandelbrot()
                          : name == "farm"       ? farm()
                          : name == "stencil"    ? stencil()
                          : name == "histogram"  ? histogram()
                                                 : sort();
    if (!rank) std::printf("done %s %s %g\n", argv[1], argv[2], result);
    MPI_Finalize();
}
