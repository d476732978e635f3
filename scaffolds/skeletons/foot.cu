Vector::Vector(int size, Distribution distribution, int part_count)
    : size(size), distribution(distribution) {
    int devices;
    CHECK(cudaGetDeviceCount(&devices));
    for (int p = 0; p < part_count; p++) {
        Part part = {p % devices, 0, size, nullptr};
        if (distribution == Distribution::Block) {
            part.first = p * (size / part_count) + std::min(p, size % part_count);
            part.count = size / part_count + (p < size % part_count);
        }
        if (part.count > 0) {
            CHECK(cudaSetDevice(part.device));
            CHECK(cudaMalloc(&part.data, sizeof(double) * part.count));
            CHECK(cudaMemset(part.data, 0, sizeof(double) * part.count));
        }
        parts.push_back(part);
    }
}

Vector::~Vector() {
    for (const Part &part : parts) {
        CHECK(cudaSetDevice(part.device));
        CHECK(cudaFree(part.data));
    }
}

namespace scaffold {

constexpr int DIRECTIONS = 4, ITERATIONS = 4, BLOCK_SIZE = 128;

struct Plus {
    __host__ __device__ double operator()(double a, double b) const { return a + b; }
};
struct Times {
    __host__ __device__ double operator()(double a, double b) const { return a * b; }
};
struct Over {
    __host__ __device__ double operator()(double a, double b) const { return a / b; }
};
struct Smaller {
    __host__ __device__ double operator()(double a, double b) const { return a < b ? a : b; }
};
struct SquaredGap {
    __host__ __device__ double operator()(double a, double b) const { return (a - b) * (a - b); }
};
struct Scale {
    double factor;
    __host__ __device__ double operator()(double a) const { return factor * a; }
};

// Rays are numbered by direction: the rows, the columns, then both kinds of wrapped diagonal.
__device__ int ray_through(int row, int column, int direction, int side) {
    const int offsets[DIRECTIONS] = {row, column, column + row, column - row + side};
    return direction * side + offsets[direction] % side;
}

__device__ int pixel_along(int ray, int step, int side) {
    const int direction = ray / side, offset = ray % side;
    const int columns[DIRECTIONS] = {step, offset, offset - step + side, offset + step};
    return (direction == 0 ? offset : step) * side + columns[direction] % side;
}

__global__ void project_part(Part rays, Part image, int side) {
    const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i >= rays.count)
        return;
    double sum = 0;
    for (int step = 0; step < side; step++)
        sum += image.data[pixel_along(rays.first + i, step, side)];
    rays.data[i] = sum;
}

__global__ void smear_part(Part image, Part rays, int side) {
    const int pixel = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (pixel >= image.count)
        return;
    double sum = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const int i = ray_through(pixel / side, pixel % side, direction, side) - rays.first;
        if (i >= 0 && i < rays.count)
            sum += rays.data[i];
    }
    image.data[pixel] = sum;
}

static int grid_for(const Part &part) { return part.count / BLOCK_SIZE + 1; }

// Each part sums its own copy of the image along its block of the rays.
static void project(Vector &rays, const Vector &images, int side) {
    for (size_t p = 0; p < rays.parts.size(); p++) {
        CHECK(cudaSetDevice(rays.parts[p].device));
        const int grid = scaffold::grid_for(rays.parts[p]);
        scaffold::project_part<<<grid, BLOCK_SIZE>>>(rays.parts[p], images.parts[p], side);
    }
}

// Each part spreads its block of the rays over its own copy of the image, so the copies differ.
static void smear(Vector &images, const Vector &rays, int side) {
    for (size_t p = 0; p < rays.parts.size(); p++) {
        CHECK(cudaSetDevice(rays.parts[p].device));
        const int grid = scaffold::grid_for(images.parts[p]);
        scaffold::smear_part<<<grid, BLOCK_SIZE>>>(images.parts[p], rays.parts[p], side);
    }
}

static void upload(Vector &blocks, const std::vector<double> &values) {
    for (const Part &part : blocks.parts) {
        CHECK(cudaSetDevice(part.device));
        if (part.count > 0)
            CHECK(cudaMemcpy(part.data, &values[part.first], sizeof(double) * part.count,
                             cudaMemcpyHostToDevice));
    }
}

static std::vector<double> download(const Vector &blocks) {
    std::vector<double> values(blocks.size);
    for (const Part &part : blocks.parts) {
        CHECK(cudaSetDevice(part.device));
        if (part.count > 0)
            CHECK(cudaMemcpy(&values[part.first], part.data, sizeof(double) * part.count,
                             cudaMemcpyDeviceToHost));
    }
    return values;
}

struct Result {
    double mass[ITERATIONS], misfit[ITERATIONS], darkest[ITERATIONS];
    std::vector<double> image;
    double seconds;
};

static Result reconstruct(const std::vector<double> &measurements, int side, int parts) {
    const int pixels = side * side, rays = DIRECTIONS * side;
    Vector image(pixels, Distribution::Block, parts), gains(pixels, Distribution::Block, parts);
    Vector copies(pixels, Distribution::Copy, parts);
    Vector measured(rays, Distribution::Block, parts), guessed(rays, Distribution::Block, parts);
    Vector compared(rays, Distribution::Block, parts);
    scaffold::upload(measured, measurements);
    scaffold::upload(image, std::vector<double>(pixels, 1.0));

    Result result;
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < ITERATIONS; i++) {
        ::blocks_to_copies(copies, image);
        result.mass[i] = ::reduce(copies, Plus(), 0.0);
        scaffold::project(guessed, copies, side);
        ::zip(compared, measured, guessed, SquaredGap());
        result.misfit[i] = ::reduce(compared, Plus(), 0.0);
        ::zip(compared, measured, guessed, Over());
        scaffold::smear(copies, compared, side);
        ::map(copies, copies, Scale{1.0 / DIRECTIONS});
        ::sum_copies_to_blocks(gains, copies);
        ::zip(image, image, gains, Times());
        result.darkest[i] = ::reduce(image, Smaller(), INFINITY);
        CHECK(cudaGetLastError());
    }
    result.image = scaffold::download(image);
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

static void print(const Result &result, int side) {
    for (int i = 0; i < ITERATIONS; i++)
        printf("iteration %d mass %.6f misfit %.6f darkest %.6f\n", i + 1, result.mass[i],
               result.misfit[i], result.darkest[i]);
    for (int pixel = 0; pixel < side * side; pixel++)
        printf("%.6f%c", result.image[pixel], (pixel + 1) % side ? ' ' : '\n');
}

static bool read_measurements(std::vector<double> &measurements, int &side) {
    if (scanf("%d", &side) != 1 || side < 1)
        return false;
    measurements.resize(DIRECTIONS * side);
    for (double &measurement : measurements)
        if (scanf("%lf", &measurement) != 1)
            return false;
    return true;
}

} // namespace scaffold

int main(int argc, char **argv) {
    int devices, side;
    CHECK(cudaGetDeviceCount(&devices));
    const int parts = argc > 1 ? atoi(argv[1]) : devices;
    std::vector<double> measurements;
    if (parts < 1 || !scaffold::read_measurements(measurements, side)) {
        fprintf(stderr, "usage: reconstruct [PARTS], with SIDE and 4 * SIDE ray sums as input\n");
        return 2;
    }

    // A first tiny problem loads the kernels on every device, which would distort the times.
    scaffold::reconstruct(std::vector<double>(scaffold::DIRECTIONS * 2, 1.0), 2, parts);
    const scaffold::Result result = scaffold::reconstruct(measurements, side, parts);
    scaffold::print(result, side);
    if (parts > 1) {
        const double alone = scaffold::reconstruct(measurements, side, 1).seconds;
        fprintf(stderr, "1 part: %.4f s; %d parts on %d GPU(s): %.4f s; speed-up %.2f\n", alone,
                parts, std::min(parts, devices), result.seconds, alone / result.seconds);
    }
    return 0;
}
