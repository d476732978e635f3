// Usage: generate SEED SAMPLES
// Writes a network to model.txt and a test set to samples.txt, and their confusion matrix, computed
// serially, to expected/matrix.txt. All numbers are small integers and no two best classes tie, so
// every device must come to the same predictions.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { FEATURES = 8, HIDDEN = 12, CLASSES = 4, TIE = -1 };

// In the order of PyTorch's parameters().
static int weight_1[HIDDEN * FEATURES], bias_1[HIDDEN], weight_2[CLASSES * HIDDEN], bias_2[CLASSES];

static void draw(int *values, int count, int reach) {
    for (int i = 0; i < count; i++)
        values[i] = lrand48() % (2 * reach + 1) - reach;
}

static void write_row(FILE *file, const int *values, int count) {
    for (int i = 0; i < count; i++)
        fprintf(file, "%d%c", values[i], i + 1 < count ? ' ' : '\n');
}

static void write_parameter(FILE *file, int *values, int count) {
    draw(values, count, 3);
    write_row(file, values, count);
}

static int predict(const int *x) {
    int scores[CLASSES], best = 0;
    for (int c = 0; c < CLASSES; c++)
        scores[c] = bias_2[c];
    for (int h = 0; h < HIDDEN; h++) {
        int sum = bias_1[h];
        for (int f = 0; f < FEATURES; f++)
            sum += weight_1[h * FEATURES + f] * x[f];
        for (int c = 0; sum > 0 && c < CLASSES; c++)
            scores[c] += weight_2[c * HIDDEN + h] * sum;
    }
    for (int c = 1; c < CLASSES; c++)
        best = scores[c] > scores[best] ? c : best;
    for (int c = best + 1; c < CLASSES; c++)
        if (scores[c] == scores[best])
            return TIE;
    return best;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    srand48(atol(argv[1]));
    const int count = atoi(argv[2]);
    mkdir("expected", 0777);
    FILE *model = fopen("model.txt", "w"), *samples = fopen("samples.txt", "w");
    FILE *expected = fopen("expected/matrix.txt", "w");
    if (!model || !samples || !expected)
        return 1;
    write_parameter(model, weight_1, HIDDEN * FEATURES);
    write_parameter(model, bias_1, HIDDEN);
    write_parameter(model, weight_2, CLASSES * HIDDEN);
    write_parameter(model, bias_2, CLASSES);

    int matrix[CLASSES][CLASSES] = {{0}}, right = 0;
    for (int s = 0; s < count; s++) {
        int x[FEATURES], predicted;
        do
            draw(x, FEATURES, 5);
        while ((predicted = predict(x)) == TIE);
        const int label = drand48() < 0.7 ? predicted : lrand48() % CLASSES;
        fprintf(samples, "%d ", label);
        write_row(samples, x, FEATURES);
        matrix[label][predicted]++;
        right += label == predicted;
    }
    for (int c = 0; c < CLASSES; c++) {
        fprintf(expected, "class %d: ", c);
        write_row(expected, matrix[c], CLASSES);
    }
    fprintf(expected, "accuracy %.4f\n", (double)right / count);
    return fclose(model) || fclose(samples) || fclose(expected);
}
