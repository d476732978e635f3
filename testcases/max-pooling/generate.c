// Usage: generate SEED RANKS TILE_ROWS TILE_COLUMNS
// Prints a random image, and writes what the program must print to expected/pooled.txt.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static int tile_maximum(const int *corner, int rows, int columns, int stride) {
    int maximum = corner[0];
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            if (corner[row * stride + column] > maximum)
                maximum = corner[row * stride + column];
    return maximum;
}

static void write_image(FILE *out, const char *title, const int *image, int rows, int columns) {
    fprintf(out, "%s\n", title);
    for (int i = 0; i < rows * columns; i++)
        fprintf(out, "%s%d%s", i % columns ? "" : "| ", image[i],
                (i + 1) % columns ? " " : " |\n");
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    srand48(atol(argv[1]));
    int side = 1;
    while (side * side < atoi(argv[2]))
        side++;
    const int tile_rows = atoi(argv[3]), tile_columns = atoi(argv[4]);
    const int rows = side * tile_rows, columns = side * tile_columns;
    int *image = malloc(sizeof(int) * rows * columns);
    int *pooled = malloc(sizeof(int) * rows * columns);
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/pooled.txt", "w");
    if (!image || !pooled || !expected)
        return 1;

    printf("%d %d\n", rows, columns);
    for (int i = 0; i < rows * columns; i++) {
        image[i] = (int)(lrand48() % 200000) - 100000;
        printf("%d\n", image[i]);
    }
    for (int i = 0; i < rows * columns; i++) {
        const int top = i / columns / tile_rows * tile_rows;
        const int left = i % columns / tile_columns * tile_columns;
        pooled[i] = tile_maximum(&image[top * columns + left], tile_rows, tile_columns, columns);
    }
    write_image(expected, "original data:", image, rows, columns);
    write_image(expected, "after max pooling:", pooled, rows, columns);
    return fclose(expected) != 0;
}
