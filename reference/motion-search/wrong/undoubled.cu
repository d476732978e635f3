// Takes a vector to the next level as it is, although the frames there are twice as large.
// expect: wrong_answer
// says: PSNR

constexpr int THREADS = 64, REFINE = 2;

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
// `reach` of no motion or, if it `refines`, of the vector from the level above. The macroblock
// and all that it can be moved onto go into shared memory, and the threads share out the
// candidates.
template <int SIDE, int MAX_REACH>
__global__ void search(Frame current, Frame previous, int range, int reach, bool refines,
                       Motion *vectors) {
    __shared__ uint8_t block[SIDE][SIDE], window[SIDE + 2 * MAX_REACH][SIDE + 2 * MAX_REACH];
    __shared__ Key winners[THREADS / 32];
    const int t = threadIdx.x, left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
    const int span = SIDE + 2 * reach, choices = 2 * reach + 1;
    Motion &vector = vectors[blockIdx.y * gridDim.x + blockIdx.x];
    const int first_dx = (refines ? vector.dx : 0) - reach;
    const int first_dy = (refines ? vector.dy : 0) - reach;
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

__global__ void average_squares(Frame frame, uint8_t *half) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (x >= frame.width / 2 || y >= frame.height / 2)
        return;
    const uint8_t *upper = frame.pixels + 2 * y * frame.width + 2 * x, *lower = upper + frame.width;
    half[y * (frame.width / 2) + x] = (upper[0] + upper[1] + lower[0] + lower[1] + 2) / 4;
}

// Takes the room for the smaller frame from `room`.
static Frame halved(Frame frame, uint8_t *&room) {
    const Frame half = {frame.width / 2, frame.height / 2, room};
    average_squares<<<dim3((half.width + 31) / 32, (half.height + 7) / 8), dim3(32, 8)>>>(frame,
                                                                                          room);
    room += half.width * half.height;
    return half;
}

// A warp for each macroblock. Neighbours mostly move together, so one of their vectors may mend a
// wrong turn at the coarsest level.
__global__ void ask_neighbours(Frame current, Frame previous, const Motion *found,
                               Motion *vectors) {
    const int column = blockIdx.x, row = blockIdx.y, across = gridDim.x, down = gridDim.y;
    const Motion own = found[row * across + column];
    Key best = ULLONG_MAX;
    for (int j = max(row - 1, 0); j <= min(row + 1, down - 1); j++)
        for (int i = max(column - 1, 0); i <= min(column + 1, across - 1); i++) {
            const Motion offer = found[j * across + i];
            if (offer.dx == own.dx && offer.dy == own.dy && (i != column || j != row))
                continue;
            int sad = 0;
            for (int k = threadIdx.x; k < MACROBLOCK * MACROBLOCK; k += 32) {
                const int x = column * MACROBLOCK + k % MACROBLOCK,
                          y = row * MACROBLOCK + k / MACROBLOCK;
                sad += abs(current.pixels[y * current.width + x] -
                           pixel(previous, x + offer.dx, y + offer.dy));
            }
            for (int lanes = 16; lanes > 0; lanes /= 2)
                sad += __shfl_xor_sync(~0u, sad, lanes);
            best = min(best, key_of(sad, offer.dx, offer.dy));
        }
    if (threadIdx.x == 0)
        vectors[row * across + column] = motion_of(best);
}

void fast_search(Frame current, Frame previous, int range, Motion *vectors) {
    const dim3 blocks = macroblocks(current);
    uint8_t *memory;
    Motion *found;
    CHECK(cudaMalloc(&found, sizeof(Motion) * blocks.x * blocks.y));
    CHECK(cudaMalloc(&memory, current.width * current.height));
    uint8_t *room = memory;
    const Frame current_2 = halved(current, room), current_4 = halved(current_2, room);
    const Frame previous_2 = halved(previous, room), previous_4 = halved(previous_2, room);
    const int range_2 = (range + 1) / 2, range_4 = (range + 3) / 4;

    search<MACROBLOCK / 4, MAX_RANGE / 4>
        <<<blocks, THREADS>>>(current_4, previous_4, range_4, range_4, false, found);
    search<MACROBLOCK / 2, REFINE>
        <<<blocks, THREADS>>>(current_2, previous_2, range_2, REFINE, true, found);
    search<MACROBLOCK, REFINE><<<blocks, THREADS>>>(current, previous, range, REFINE, true, found);
    ask_neighbours<<<blocks, 32>>>(current, previous, found, vectors);
    CHECK(cudaFree(memory));
    CHECK(cudaFree(found));
}
