namespace scaffold {

static void insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(2);
}

} // namespace scaffold

// The input is a line with the width, the height, the number of frames and the range, and then a
// byte for each pixel.
int main(int argc, char **argv) {
    scaffold::insist(argc == 2 && (!strcmp(argv[1], "full") || !strcmp(argv[1], "fast")),
                     "the argument is full or fast");
    const auto search = strcmp(argv[1], "full") ? fast_search : full_search;
    int width, height, frames, range;
    scaffold::insist(scanf("%d %d %d %d", &width, &height, &frames, &range) == 4 &&
                         getchar() == '\n' && width > 0 && height > 0 && width % MACROBLOCK == 0 &&
                         height % MACROBLOCK == 0 && frames > 1 && range > 0 && range <= MAX_RANGE,
                     "the input must start with a width, a height, a number of frames and a range");
    const size_t area = size_t(width) * height;
    const int across = width / MACROBLOCK, blocks = across * (height / MACROBLOCK);

    uint8_t *input, *pixels[2];
    Motion *vectors, *found;
    CHECK(cudaMallocHost(&input, area));
    CHECK(cudaMallocHost(&found, sizeof(Motion) * blocks));
    CHECK(cudaMalloc(&vectors, sizeof(Motion) * blocks));
    for (uint8_t *&frame : pixels)
        CHECK(cudaMalloc(&frame, area));
    for (int frame = 0; frame < frames; frame++) {
        scaffold::insist(fread(input, 1, area, stdin) == area, "the input has too few pixels");
        CHECK(cudaMemcpy(pixels[frame % 2], input, area, cudaMemcpyHostToDevice));
        if (frame == 0)
            continue;
        search({width, height, pixels[frame % 2]}, {width, height, pixels[1 - frame % 2]}, range,
               vectors);
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaMemcpy(found, vectors, sizeof(Motion) * blocks, cudaMemcpyDeviceToHost));
        for (int i = 0; i < blocks; i++)
            printf("%d,%d%c", found[i].dx, found[i].dy, (i + 1) % across ? ' ' : '\n');
    }
    for (uint8_t *frame : pixels)
        CHECK(cudaFree(frame));
    CHECK(cudaFree(vectors));
    CHECK(cudaFreeHost(found));
    CHECK(cudaFreeHost(input));
    return 0;
}
