// Right, but its fast search is the full one.
// expect: too_slow

constexpr int THREADS = 64;

__device__ int pixel(const Frame &frame, int x, int y) {
    return frame
        .pixels[min(max(y, 0), frame.height - 1) * frame.width + min(max(x, 0), frame.width - 1)];
}

// A candidate as one number, so that the smallest is the best, with ties broken as the task says.
using Key = unsigned long long;

__device__ Key key_of(int sad, int dx, int dy) {
    return Key(sad) << 24 | (abs(dx) + abs(dy)) << 16 | (dy + MAX_RANGE) << 8 | (dx + MAX_RANGE);
}

__device__ Motion motion_of(Key key) {
    return {int(key & 255) - MAX_RANGE, int(key >> 8 & 255) - MAX_RANGE};
}

// A thread block searches for one macroblock, which is SIDE pixels wide in these frames: within
// `reach` of no motion or, if it `refines`, of twice the vector from the level above. The
// macroblock and all that it can be moved onto go into shared memory, and the threads share out the
// candidates.
template <int SIDE, int MAX_REACH>
__global__ void search(Frame current, Frame previous, int range, int reach, bool refines,
                       Motion *vectors) {
    __shared__ uint8_t block[SIDE][SIDE], window[SIDE + 2 * MAX_REACH][SIDE + 2 * MAX_REACH];
    __shared__ Key winners[THREADS / 32];
    const int t = threadIdx.x, left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
    const int span = SIDE + 2 * reach, choices = 2 * reach + 1;
    Motion &vector = vectors[blockIdx.y * gridDim.x + blockIdx.x];
    const int first_dx = (refines ? 2 * vector.dx : 0) - reach;
    const int first_dy = (refines ? 2 * vector.dy : 0) - reach;
    for (int i = t; i < SIDE * SIDE; i += THREADS)
        block[i / SIDE][i % SIDE] = pixel(current, left + i % SIDE, top + i / SIDE);
    for (int i = t; i < span * span; i += THREADS)
        window[i / span][i % span] =
            pixel(previous, left + first_dx + i % span, top + first_dy + i / span);
    __syncthreads(); // the window is complete

    Key best = ULLONG_MAX;
    for (int i = t; i < choices * choices; i += THREADS) {
        const int u = i % choices, v = i / choices, dx = first_dx + u, dy = first_dy + v;
        if (abs(dx) > range || abs(dy) > range)
            continue;
        unsigned sad = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                sad = __usad(block[y][x], window[v + y][u + x], sad);
        best = min(best, key_of(sad, dx, dy));
    }
    for (int lanes = 16; lanes > 0; lanes /= 2)
        best = min(best, __shfl_down_sync(~0u, best, lanes));
    if (t % 32 == 0)
        winners[t / 32] = best;
    __syncthreads();
    if (t == 0) {
        for (Key winner : winners)
            best = min(best, winner);
        vector = motion_of(best);
    }
}

static dim3 macroblocks(Frame frame) {
    return dim3(frame.width / MACROBLOCK, frame.height / MACROBLOCK);
}

void full_search(Frame current, Frame previous, int range, Motion *vectors) {
    search<MACROBLOCK, MAX_RANGE>
        <<<macroblocks(current), THREADS>>>(current, previous, range, range, false, vectors);
}

void fast_search(Frame current, Frame previous, int range, Motion *vectors) {
    full_search(current, previous, range, vectors);
}
