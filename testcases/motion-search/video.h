// Frames, as the generator and the checker both see them.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MACROBLOCK = 16, MAX_RANGE = 32 };

typedef struct {
    int dx, dy;
} Motion;

static int width, height, frames, range;

static int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

static int pixel(const uint8_t *frame, int x, int y) {
    return frame[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

// Of the macroblock at (left, top), against its prediction.
static double squared_error(const uint8_t *current, const uint8_t *previous, int left, int top,
                            Motion motion) {
    double sum = 0;
    for (int y = top; y < top + MACROBLOCK; y++)
        for (int x = left; x < left + MACROBLOCK; x++) {
            const int error = pixel(current, x, y) - pixel(previous, x + motion.dx, y + motion.dy);
            sum += error * error;
        }
    return sum;
}

// Of all frames but the first.
static double psnr(double squared_errors) {
    return 10 * log10(255.0 * 255 * width * height * (frames - 1) / squared_errors);
}
