// Usage: generate SEED SAMPLES BATCH_SIZE
// Writes first weights and labelled samples to data.txt, trains the network on them serially, and
// writes what every worker must print to expected/training.txt.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { FEATURES = 4, HIDDEN = 6, CLASSES = 3, EPOCHS = 5, MAX_SAMPLES = 1000 };
static const double LEARNING_RATE = 0.3;

// In the order of Keras's get_weights.
enum {
    KERNEL_1 = 0,
    BIAS_1 = KERNEL_1 + FEATURES * HIDDEN,
    KERNEL_2 = BIAS_1 + HIDDEN,
    BIAS_2 = KERNEL_2 + HIDDEN * CLASSES,
    WEIGHTS = BIAS_2 + CLASSES
};

static double weights[WEIGHTS], features[MAX_SAMPLES][FEATURES];
static int labels[MAX_SAMPLES];

// Three decimals, so that the file holds the very numbers that are trained on here.
static double draw(double reach) {
    return round(1000 * reach * (2 * drand48() - 1)) / 1000;
}

static int write_data(int samples, int batch_size) {
    FILE *file = fopen("data.txt", "w");
    if (!file)
        return 1;
    fprintf(file, "%d %d %d\n", samples, batch_size, EPOCHS);
    for (int i = 1; i <= WEIGHTS; i++) {
        const int ends_array = i == BIAS_1 || i == KERNEL_2 || i == BIAS_2 || i == WEIGHTS;
        fprintf(file, "%.3f%c", weights[i - 1] = draw(0.5), ends_array ? '\n' : ' ');
    }
    for (int s = 0; s < samples; s++) {
        fprintf(file, "%d", labels[s] = lrand48() % CLASSES);
        for (int f = 0; f < FEATURES; f++)
            fprintf(file, " %.3f", features[s][f] = draw(1) + (f == labels[s]));
        fputc('\n', file);
    }
    return fclose(file) != 0;
}

// Adds one sample's gradient, and returns its loss.
static double backpropagate(double *gradient, const double *x, int label) {
    double hidden[HIDDEN], odds[CLASSES], total = 0;
    for (int h = 0; h < HIDDEN; h++) {
        double sum = weights[BIAS_1 + h];
        for (int f = 0; f < FEATURES; f++)
            sum += x[f] * weights[KERNEL_1 + f * HIDDEN + h];
        hidden[h] = tanh(sum);
    }
    for (int c = 0; c < CLASSES; c++) {
        double sum = weights[BIAS_2 + c];
        for (int h = 0; h < HIDDEN; h++)
            sum += hidden[h] * weights[KERNEL_2 + h * CLASSES + c];
        total += odds[c] = exp(sum);
    }
    for (int c = 0; c < CLASSES; c++) {
        const double error = odds[c] / total - (c == label);
        gradient[BIAS_2 + c] += error;
        for (int h = 0; h < HIDDEN; h++) {
            const double back =
                error * weights[KERNEL_2 + h * CLASSES + c] * (1 - hidden[h] * hidden[h]);
            gradient[KERNEL_2 + h * CLASSES + c] += error * hidden[h];
            gradient[BIAS_1 + h] += back;
            for (int f = 0; f < FEATURES; f++)
                gradient[KERNEL_1 + f * HIDDEN + h] += back * x[f];
        }
    }
    return log(total / odds[label]);
}

static double train_epoch(int samples, int batch_size) {
    double loss = 0;
    for (int first = 0; first < samples; first += batch_size) {
        const int size = samples - first < batch_size ? samples - first : batch_size;
        double gradient[WEIGHTS] = {0};
        for (int s = first; s < first + size; s++)
            loss += backpropagate(gradient, features[s], labels[s]);
        for (int i = 0; i < WEIGHTS; i++)
            weights[i] -= LEARNING_RATE * gradient[i] / size;
    }
    return loss / samples;
}

int main(int argc, char **argv) {
    if (argc != 4 || atoi(argv[2]) > MAX_SAMPLES)
        return 2;
    srand48(atol(argv[1]));
    const int samples = atoi(argv[2]), batch_size = atoi(argv[3]);
    mkdir("expected", 0777);
    FILE *expected = fopen("expected/training.txt", "w");
    if (!expected || write_data(samples, batch_size))
        return 1;
    for (int epoch = 1; epoch <= EPOCHS; epoch++)
        fprintf(expected, "epoch %d loss %.6f\n", epoch, train_epoch(samples, batch_size));
    fputs("output biases", expected);
    for (int c = 0; c < CLASSES; c++)
        fprintf(expected, " %.6f", weights[BIAS_2 + c]);
    fputc('\n', expected);
    return fclose(expected) != 0;
}
