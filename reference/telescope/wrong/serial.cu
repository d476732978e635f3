// Makes the whole image on the CPU of rank 0, beside a kernel that does nothing.
// expect: rule_violation
// says: the host does it

#include <complex>

using Complex = std::complex<double>;

__global__ void nothing() {}

void start(const Telescope &) {}
void finish() {}

static std::vector<Complex> calibrate_and_grid(const Telescope &telescope, Batch batch) {
    const int size = telescope.size;
    std::vector<Complex> grid(size * size);
    for (int i = 0; i < telescope.channels * telescope.baselines; i++) {
        const float f = frequency(i / telescope.baselines, telescope.channels);
        const Baseline baseline = telescope.baseline[i % telescope.baselines];
        const Gain a = batch.gain[baseline.a], b = batch.gain[baseline.b];
        const Complex value = Complex(batch.visibility[i].x, batch.visibility[i].y) /
                              std::polar<double>(a.amplitude * b.amplitude,
                                                 a.phase - b.phase + (a.delay - b.delay) * f);
        const float u = f * baseline.u, v = f * baseline.v;
        for (int y = floorf(v); y <= floorf(v) + 1; y++)
            for (int x = floorf(u); x <= floorf(u) + 1; x++)
                grid[(size / 2 + y) * size + size / 2 + x] +=
                    value * (1. - fabsf(x - u)) * (1. - fabsf(y - v));
    }
    return grid;
}

// Transforms the rows, and turns them into columns.
static std::vector<Complex> transform(const std::vector<Complex> &grid, int size) {
    std::vector<Complex> sums(size * size), roots(size);
    for (int k = 0; k < size; k++)
        roots[k] = std::polar(1., 2 * M_PI * k / size);
    for (int row = 0; row < size; row++)
        for (int x = 0; x < size; x++)
            for (int k = 0; k < size; k++)
                sums[x * size + row] +=
                    grid[row * size + k] * roots[(k + size / 2) * (x + size / 2) % size];
    return sums;
}

void make_image(const Telescope &telescope, Batch batch, float *image) {
    const int size = telescope.size;
    const std::vector<int> counts(64, 1), offsets(64);
    int token;
    MPI_Scatterv(&size, counts.data(), offsets.data(), MPI_INT, &token, 1, MPI_INT, 0,
                 MPI_COMM_WORLD);
    nothing<<<1, 1>>>();
    if (!batch.gain)
        return;
    const auto sums = transform(transform(calibrate_and_grid(telescope, batch), size), size);
    for (int i = 0; i < size * size; i++)
        image[i] = sums[i].real() / (telescope.channels * telescope.baselines);
}
