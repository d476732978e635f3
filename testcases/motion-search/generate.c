// Usage: generate SEED WIDTH HEIGHT FRAMES RANGE [flat]
// Prints a video in which patches of a landscape move, under sensor noise. With "flat" it has few
// greys and no noise, so that many vectors tie. Writes what a serial full search finds to
// expected/vectors.txt, and the PSNR of its prediction to expected/psnr.txt.
#pragma GCC optimize("O3")
#include "video.h"

#include <string.h>
#include <sys/stat.h>

enum { PATCH = 3 * MACROBLOCK, NOISE = 9 };

static void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        exit(1);
    return memory;
}

static int around_zero(int most) { return lrand48() % (2 * most + 1) - most; }

// Adds random heights at every `step` pixels, with straight slopes between them.
static void add_hills(double *land, int step, int most) {
    const int across = width / step + 2, count = across * (height / step + 2);
    int *knots = zeros(count, sizeof *knots);
    for (int i = 0; i < count; i++)
        knots[i] = around_zero(most);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const int *k = knots + y / step * across + x / step;
            const double u = (double)(x % step) / step, v = (double)(y % step) / step;
            land[y * width + x] += (1 - v) * ((1 - u) * k[0] + u * k[1]) +
                                   v * ((1 - u) * k[across] + u * k[across + 1]);
        }
    free(knots);
}

static void make_landscape(uint8_t *frame, int flat) {
    double *land = zeros(width * height, sizeof *land);
    add_hills(land, 29, 70);
    add_hills(land, 11, flat ? 0 : 50);
    for (int i = 0; i < width * height; i++)
        frame[i] = clamp(128 + land[i], 0, 255) & (flat ? 0x80 : 0xff);
    free(land);
}

static void move_patches(uint8_t *current, const uint8_t *previous, int noise) {
    for (int top = 0; top < height; top += PATCH)
        for (int left = 0; left < width; left += PATCH) {
            const int dx = around_zero(range), dy = around_zero(range);
            for (int y = top; y < top + PATCH && y < height; y++)
                for (int x = left; x < left + PATCH && x < width; x++)
                    current[y * width + x] =
                        clamp(pixel(previous, x + dx, y + dy) + around_zero(noise), 0, 255);
        }
}

static Motion full_search(const uint8_t *current, const uint8_t *previous, int left, int top) {
    enum { SPAN = MACROBLOCK + 2 * MAX_RANGE };
    uint8_t window[SPAN][SPAN];
    for (int y = 0; y < MACROBLOCK + 2 * range; y++)
        for (int x = 0; x < MACROBLOCK + 2 * range; x++)
            window[y][x] = pixel(previous, left - range + x, top - range + y);
    Motion best = {0, 0};
    int least = INT32_MAX;
    for (int dy = -range; dy <= range; dy++)
        for (int dx = -range; dx <= range; dx++) {
            int sad = 0;
            for (int y = 0; y < MACROBLOCK; y++) {
                const uint8_t *own = current + (top + y) * width + left,
                              *other = &window[range + dy + y][range + dx];
#pragma GCC unroll 1 // a loop, unlike sixteen statements, becomes one vector instruction
                for (int x = 0; x < MACROBLOCK; x++)
                    sad += abs(own[x] - other[x]);
            }
            if (sad < least || (sad == least && abs(dx) + abs(dy) < abs(best.dx) + abs(best.dy)))
                least = sad, best = (Motion){dx, dy};
        }
    return best;
}

int main(int argc, char **argv) {
    if (argc != 6 && argc != 7)
        return 2;
    srand48(atol(argv[1]));
    width = atoi(argv[2]), height = atoi(argv[3]), frames = atoi(argv[4]), range = atoi(argv[5]);
    if (width % MACROBLOCK || height % MACROBLOCK || range > MAX_RANGE)
        return 2;
    const int flat = argc == 7, area = width * height;
    uint8_t *video = zeros(frames, area);
    mkdir("expected", 0777);
    FILE *vectors = fopen("expected/vectors.txt", "w"), *quality = fopen("expected/psnr.txt", "w");
    if (!vectors || !quality)
        return 1;

    double errors = 0;
    make_landscape(video, flat);
    for (uint8_t *current = video + area; current < video + frames * area; current += area) {
        move_patches(current, current - area, flat ? 0 : NOISE);
        for (int top = 0; top < height; top += MACROBLOCK)
            for (int left = 0; left < width; left += MACROBLOCK) {
                const Motion best = full_search(current, current - area, left, top);
                errors += squared_error(current, current - area, left, top, best);
                fprintf(vectors, "%d,%d%c", best.dx, best.dy,
                        left + MACROBLOCK < width ? ' ' : '\n');
            }
    }
    fprintf(quality, "%f\n", psnr(errors));
    printf("%d %d %d %d\n", width, height, frames, range);
    fwrite(video, area, frames, stdout);
    return fflush(NULL) != 0;
}
