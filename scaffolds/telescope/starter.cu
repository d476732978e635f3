// Your kernels go here. Every rank calls each of these functions, with its GPU already chosen.

// Once, before the first batch: allocate, and copy what never changes.
void start(const Telescope &telescope) {}

// `image` is size x size values in host memory on rank 0, row by row; null on the other ranks.
void make_image(const Telescope &telescope, Batch batch, float *image) {
    // Your code: scatter, calibrate, grid, transform, gather.
}

// Once, after the last batch.
void finish() {}
