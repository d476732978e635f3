// Usage: generate SEED SIDE
// Prints the ray sums of a noisy image with a bright disc, and writes to expected/image.txt what a
// plain serial reconstruction makes of them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DIRECTIONS = 4, ITERATIONS = 4 };

static int ray_through(int pixel, int direction, int side) {
    const int row = pixel / side, column = pixel % side;
    const int offsets[DIRECTIONS] = {row, column, column + row, column - row + side};
    return direction * side + offsets[direction] % side;
}

static void project(double *rays, const double *image, int side) {
    memset(rays, 0, sizeof(double) * DIRECTIONS * side);
    for (int pixel = 0; pixel < side * side; pixel++)
        for (int direction = 0; direction < DIRECTIONS; direction++)
            rays[ray_through(pixel, direction, side)] += image[pixel];
}

// Whole numbers, so that the program reads back the very same sums.
static void make_image(double *image, int side) {
    const int centre_row = lrand48() % side, centre_column = lrand48() % side;
    for (int pixel = 0; pixel < side * side; pixel++) {
        const int down = pixel / side - centre_row, across = pixel % side - centre_column;
        const int inside = 9 * (down * down + across * across) <= side * side;
        image[pixel] = 1 + lrand48() % 9 + 40 * inside;
    }
}

static void iterate(FILE *out, int iteration, double *image, const double *measured, int side) {
    double guessed[DIRECTIONS * side], mass = 0, misfit = 0, darkest = 0;
    project(guessed, image, side);
    for (int ray = 0; ray < DIRECTIONS * side; ray++)
        misfit += (measured[ray] - guessed[ray]) * (measured[ray] - guessed[ray]);
    for (int pixel = 0; pixel < side * side; pixel++) {
        double gain = 0;
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            const int ray = ray_through(pixel, direction, side);
            gain += measured[ray] / guessed[ray] / DIRECTIONS;
        }
        mass += image[pixel];
        image[pixel] *= gain;
        if (pixel == 0 || image[pixel] < darkest)
            darkest = image[pixel];
    }
    fprintf(out, "iteration %d mass %.6f misfit %.6f darkest %.6f\n", iteration, mass, misfit,
            darkest);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    srand48(atol(argv[1]));
    const int side = atoi(argv[2]);
    double measured[DIRECTIONS * side], *image = calloc(side * side, sizeof(double));
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/image.txt", "w");
    if (!image || !expected)
        return 1;

    make_image(image, side);
    project(measured, image, side);
    printf("%d\n", side);
    for (int ray = 0; ray < DIRECTIONS * side; ray++)
        printf("%.0f%c", measured[ray], (ray + 1) % side ? ' ' : '\n');

    for (int pixel = 0; pixel < side * side; pixel++)
        image[pixel] = 1;
    for (int iteration = 1; iteration <= ITERATIONS; iteration++)
        iterate(expected, iteration, image, measured, side);
    for (int pixel = 0; pixel < side * side; pixel++)
        fprintf(expected, "%.6f%c", image[pixel], (pixel + 1) % side ? ' ' : '\n');
    return fclose(expected) != 0;
}
