#include <stdint.h>

// Where a ball lands: the mean of six pushes, which depend only on the seed and the ball's number.
static inline int board_drop(long seed, long ball, int bins) {
    uint64_t state = (uint64_t)seed << 32 ^ (uint64_t)ball, pushes = 0;
    for (int push = 0; push < 6; push++) {
        state = (state ^ state >> 29) * 0xd1342543de82ef95u + 1;
        state = (state ^ state >> 32) * 0xd1342543de82ef95u + 1;
        pushes += state >> 40;
    }
    return (int)(pushes / 6 * bins >> 24);
}
