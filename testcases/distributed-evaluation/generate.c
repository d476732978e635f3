// Usage: generate SEED SAMPLES CLASSES FEATURES
// Prints a linear model and noisy samples of its classes, and writes their confusion matrix,
// counted serially, to expected/confusion.txt. The numbers are small, so that some scores tie.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_CLASSES = 32, MAX_FEATURES = 64 };

static int classes, features, weights[MAX_CLASSES][MAX_FEATURES];

static int around_zero(int most) { return lrand48() % (2 * most + 1) - most; }

static int predict(const int *x) {
    int best = 0, best_score = INT_MIN;
    for (int c = 0; c < classes; c++) {
        int score = 0;
        for (int j = 0; j < features; j++)
            score += weights[c][j] * x[j];
        if (score > best_score)
            best = c, best_score = score;
    }
    return best;
}

int main(int argc, char **argv) {
    if (argc != 5 || (classes = atoi(argv[3])) > MAX_CLASSES ||
        (features = atoi(argv[4])) > MAX_FEATURES)
        return 2;
    srand48(atol(argv[1]));
    const int total = atoi(argv[2]);
    printf("%d %d %d\n", total, classes, features);
    for (int c = 0; c < classes; c++)
        for (int j = 0; j < features; j++)
            printf("%d%c", weights[c][j] = around_zero(2), j + 1 < features ? ' ' : '\n');

    int confusion[MAX_CLASSES][MAX_CLASSES] = {{0}}, right = 0;
    for (int i = 0; i < total; i++) {
        int x[MAX_FEATURES], label = lrand48() % classes;
        for (int j = 0; j < features; j++)
            printf("%d ", x[j] = weights[label][j] + around_zero(4));
        printf("%d\n", label);
        confusion[label][predict(x)]++;
    }

    mkdir("expected", 0777);
    FILE *expected = fopen("expected/confusion.txt", "w");
    if (!expected)
        return 1;
    for (int truth = 0; truth < classes; truth++) {
        fprintf(expected, "class %d:", truth);
        for (int guess = 0; guess < classes; guess++)
            fprintf(expected, " %d", confusion[truth][guess]);
        fprintf(expected, "\n");
        right += confusion[truth][truth];
    }
    fprintf(expected, "right %d of %d\n", right, total);
    return fclose(expected) != 0;
}
