#include <fstream>
#include <iostream>
#include <string>

namespace scaffold {

constexpr int LARGEST_PRINTED = 64;

static void insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    MPI_Abort(MPI_COMM_WORLD, 2);
}

static Telescope read_telescope(std::vector<Baseline> &baselines) {
    std::ifstream file("telescope.txt");
    Telescope telescope = {};
    file >> telescope.antennas >> telescope.baselines >> telescope.channels >> telescope.size;
    insist(file && telescope.antennas > 0 && telescope.baselines > 0 && telescope.channels > 0 &&
               telescope.size > 0,
           "telescope.txt must start with the numbers of antennas, baselines and channels, and a "
           "size");
    baselines.resize(telescope.baselines);
    for (Baseline &baseline : baselines)
        insist(bool(file >> baseline.a >> baseline.b >> baseline.u >> baseline.v),
               "telescope.txt has too few baselines");
    telescope.baseline = baselines.data();
    return telescope;
}

// A line of input names a file of visibilities, and gives the gains. False at the end.
static bool read_batch(std::vector<Gain> &gains, std::vector<float2> &visibilities) {
    std::string name;
    if (!(std::cin >> name))
        return false;
    for (Gain &gain : gains)
        insist(bool(std::cin >> gain.amplitude >> gain.phase >> gain.delay),
               "a batch has too few gains");
    std::ifstream file(name, std::ios::binary);
    file.read(reinterpret_cast<char *>(visibilities.data()), sizeof(float2) * visibilities.size());
    insist(bool(file), "a batch's file is missing or too short");
    return true;
}

// Of a large image, each row's sum, with a sign for each pixel.
static void print_image(const std::vector<float> &image, int size) {
    for (int y = 0; y < size; y++) {
        double sum = 0;
        for (int x = 0; x < size; x++)
            if (size <= LARGEST_PRINTED)
                printf("%.5f%c", image[y * size + x], x + 1 < size ? ' ' : '\n');
            else
                sum += ((y * size + x) * 0x9e3779b1u >> 31 ? 1 : -1) * image[y * size + x];
        if (size > LARGEST_PRINTED)
            printf("checksum %d %.5f\n", y, sum);
    }
}

} // namespace scaffold

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, devices;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    CHECK(cudaGetDeviceCount(&devices));
    CHECK(cudaSetDevice(rank % devices));
    std::vector<Baseline> baselines;
    const Telescope telescope = scaffold::read_telescope(baselines);
    const bool root = rank == 0;
    std::vector<Gain> gains(telescope.antennas);
    std::vector<float2> visibilities(root ? telescope.channels * telescope.baselines : 0);
    std::vector<float> image(root ? telescope.size * telescope.size : 0);

    start(telescope);
    for (int number = 1;; number++) {
        int more = root && scaffold::read_batch(gains, visibilities);
        MPI_Bcast(&more, 1, MPI_INT, 0, MPI_COMM_WORLD);
        if (!more)
            break;
        make_image(telescope, root ? Batch{gains.data(), visibilities.data()} : Batch{},
                   root ? image.data() : nullptr);
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());
        if (root) {
            scaffold::print_image(image, telescope.size);
            printf("batch %d done\n", number);
            fflush(stdout);
        }
    }
    finish();
    MPI_Finalize();
    return 0;
}
