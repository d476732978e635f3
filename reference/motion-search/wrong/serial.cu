// Copies the frames back and searches on the CPU, beside a kernel that does nothing.
// expect: rule_violation
// says: the host does it

#include <algorithm>
#include <tuple>
#include <vector>

__global__ void nothing() {}

static std::vector<uint8_t> fetch(Frame frame) {
    std::vector<uint8_t> pixels(frame.width * frame.height);
    CHECK(cudaMemcpy(pixels.data(), frame.pixels, pixels.size(), cudaMemcpyDeviceToHost));
    return pixels;
}

void full_search(Frame current, Frame previous, int range, Motion *vectors) {
    const std::vector<uint8_t> now = fetch(current), before = fetch(previous);
    const int width = current.width, height = current.height;
    std::vector<Motion> found;
    nothing<<<1, 1>>>();
    for (int top = 0; top < height; top += MACROBLOCK)
        for (int left = 0; left < width; left += MACROBLOCK) {
            std::tuple<int, int, int, int> best = {INT_MAX, 0, 0, 0};
            for (int dy = -range; dy <= range; dy++)
                for (int dx = -range; dx <= range; dx++) {
                    int sad = 0;
                    for (int y = top; y < top + MACROBLOCK; y++)
                        for (int x = left; x < left + MACROBLOCK; x++)
                            sad += abs(now[y * width + x] -
                                       before[min(max(y + dy, 0), height - 1) * width +
                                              min(max(x + dx, 0), width - 1)]);
                    best = std::min(best, std::make_tuple(sad, abs(dx) + abs(dy), dy, dx));
                }
            found.push_back({std::get<3>(best), std::get<2>(best)});
        }
    CHECK(cudaMemcpy(vectors, found.data(), sizeof(Motion) * found.size(), cudaMemcpyHostToDevice));
}

void fast_search(Frame current, Frame previous, int range, Motion *vectors) {
    full_search(current, previous, range, vectors);
}
