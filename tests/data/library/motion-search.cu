// Another answer: the window is in dynamic shared memory, an atomicMin finds the best vector, and
// the smaller frames are rounded down.
using Key = unsigned long long;
constexpr int THREADS = 96;

__device__ int pixel(Frame frame, int x, int y) {
    return frame
        .pixels[min(max(y, 0), frame.height - 1) * frame.width + min(max(x, 0), frame.width - 1)];
}

// The least key is the best vector.
__device__ Key pack(int sad, int dx, int dy) {
    return Key(sad) << 24 | (abs(dx) + abs(dy)) << 16 | (dy + 128) << 8 | (dx + 128);
}

__device__ Motion unpack(Key key) {
    return {int(key & 255) - 128, int(key >> 8 & 255) - 128};
}

__global__ void shrink(Frame frame, uint8_t *half) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x, width = frame.width / 2;
    if (i >= width * (frame.height / 2))
        return;
    const uint8_t *at = frame.pixels + i / width * 2 * frame.width + i % width * 2;
    half[i] = (at[0] + at[1] + at[frame.width] + at[frame.width + 1]) / 4;
}

// Tries the vectors within `reach` of twice the coarser one, or of zero if there is none.
template <int SIDE>
__global__ void match(Frame current, Frame previous, int range, int reach, const Motion *coarser,
                      Motion *vectors) {
    extern __shared__ uint8_t window[];
    __shared__ uint8_t block[SIDE][SIDE];
    __shared__ Key least;
    const int index = blockIdx.y * gridDim.x + blockIdx.x, span = SIDE + 2 * reach,
              tries = 2 * reach + 1;
    const int left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
    const int x0 = (coarser ? 2 * coarser[index].dx : 0) - reach,
              y0 = (coarser ? 2 * coarser[index].dy : 0) - reach;
    for (int i = threadIdx.x; i < SIDE * SIDE; i += blockDim.x)
        block[i / SIDE][i % SIDE] = pixel(current, left + i % SIDE, top + i / SIDE);
    for (int i = threadIdx.x; i < span * span; i += blockDim.x)
        window[i] = pixel(previous, left + x0 + i % span, top + y0 + i / span);
    if (threadIdx.x == 0)
        least = ~Key(0);
    __syncthreads();
    Key mine = ~Key(0);
    for (int i = threadIdx.x; i < tries * tries; i += blockDim.x) {
        const int across = i % tries, down = i / tries;
        if (abs(x0 + across) > range || abs(y0 + down) > range)
            continue;
        unsigned sad = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                sad = __sad(block[y][x], window[(down + y) * span + across + x], sad);
        mine = min(mine, pack(sad, x0 + across, y0 + down));
    }
    atomicMin(&least, mine);
    __syncthreads();
    if (threadIdx.x == 0)
        vectors[index] = unpack(least);
}

// One warp for each macroblock.
__global__ void borrow(Frame current, Frame previous, const Motion *found, Motion *vectors) {
    const int column = blockIdx.x, row = blockIdx.y, across = gridDim.x, down = gridDim.y;
    Key least = ~Key(0);
    for (int r = max(row - 1, 0); r < min(row + 2, down); r++)
        for (int c = max(column - 1, 0); c < min(column + 2, across); c++) {
            const Motion motion = found[r * across + c];
            int sad = 0;
            for (int i = threadIdx.x; i < MACROBLOCK * MACROBLOCK; i += 32) {
                const int x = column * MACROBLOCK + i % MACROBLOCK,
                          y = row * MACROBLOCK + i / MACROBLOCK;
                sad += abs(current.pixels[y * current.width + x] -
                           pixel(previous, x + motion.dx, y + motion.dy));
            }
            for (int lanes = 1; lanes < 32; lanes *= 2)
                sad += __shfl_xor_sync(~0u, sad, lanes);
            least = min(least, pack(sad, motion.dx, motion.dy));
        }
    if (threadIdx.x == 0)
        vectors[row * across + column] = unpack(least);
}

template <int SIDE>
void search_level(Frame current, Frame previous, int range, const Motion *coarser,
                  Motion *vectors) {
    const int reach = coarser ? 2 : range, span = SIDE + 2 * reach;
    const dim3 grid(current.width / SIDE, current.height / SIDE);
    match<SIDE><<<grid, coarser ? 32 : THREADS, span * span>>>(current, previous, range, reach,
                                                               coarser, vectors);
}

// Puts the smaller frame at `space`, and moves `space` past it.
Frame halved(Frame frame, uint8_t *&space) {
    const Frame half = {frame.width / 2, frame.height / 2, space};
    shrink<<<(half.width * half.height + 255) / 256, 256>>>(frame, space);
    space += half.width * half.height;
    return half;
}

void full_search(Frame current, Frame previous, int range, Motion *vectors) {
    search_level<16>(current, previous, range, nullptr, vectors);
}

void fast_search(Frame current, Frame previous, int range, Motion *vectors) {
    const dim3 grid(current.width / MACROBLOCK, current.height / MACROBLOCK);
    const int blocks = grid.x * grid.y;
    Motion *found;
    CHECK(cudaMalloc(&found, blocks * (sizeof(Motion) + 2 * (8 * 8 + 4 * 4))));
    uint8_t *space = reinterpret_cast<uint8_t *>(found + blocks);
    const Frame current2 = halved(current, space), previous2 = halved(previous, space);
    const Frame current4 = halved(current2, space), previous4 = halved(previous2, space);
    search_level<4>(current4, previous4, (range + 3) / 4, nullptr, found);
    search_level<8>(current2, previous2, (range + 1) / 2, found, vectors);
    search_level<16>(current, previous, range, vectors, found);
    borrow<<<grid, 32>>>(current, previous, found, vectors);
    CHECK(cudaFree(found));
}
