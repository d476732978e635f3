// Usage: check INPUT HELD_BACK_SAMPLES FEEDBACK_FOLDER/ PERCENT < output
// Accepts two equal genomes that classify at least PERCENT of the held-back samples rightly.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACCEPTED = 42, REJECTED = 43, MAX_GENE = 100, MAX_FEATURES = 16 };

static const char *feedback_folder;

static void reject(const char *format, ...) {
    char path[4096];
    snprintf(path, sizeof path, "%steammessage.txt", feedback_folder);
    FILE *message = fopen(path, "w");
    if (!message)
        exit(1);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(message, format, arguments);
    va_end(arguments);
    exit(REJECTED);
}

static void read_genome(int *genes, int length) {
    int number;
    if (scanf(" genome %9d:", &number) != 1)
        reject("the output must be the foot's two genomes, and nothing else");
    for (int j = 0; j < length; j++)
        if (scanf("%9d", &genes[j]) != 1 || abs(genes[j]) > MAX_GENE)
            reject("gene %d is not from -%d to %d", j, MAX_GENE, MAX_GENE);
}

static int next_value(FILE *file) {
    int value;
    if (fscanf(file, "%d", &value) != 1)
        exit(1);
    return value;
}

int main(int argc, char **argv) {
    FILE *samples = argc == 5 ? fopen(argv[2], "r") : NULL;
    if (!samples)
        return 1;
    feedback_folder = argv[3];
    const int count = next_value(samples), features = next_value(samples), bound = atoi(argv[4]);
    int genes[MAX_FEATURES + 1] = {0}, again[MAX_FEATURES + 1] = {0}, hits = 0;
    char extra;
    read_genome(genes, features + 1);
    read_genome(again, features + 1);
    if (scanf(" %c", &extra) == 1)
        reject("there is more output after the two genomes");
    if (memcmp(genes, again, sizeof genes) != 0)
        reject("two calls of evolve with the same seed gave different genomes");

    for (int i = 0; i < count; i++) {
        int score = 100 * genes[features];
        for (int j = 0; j < features; j++)
            score += genes[j] * next_value(samples);
        hits += (score > 0) == next_value(samples);
    }
    if (100 * hits < bound * count)
        reject("the genome classifies %.2f%% of the held-back samples rightly, and needs %d%%",
               100.0 * hits / count, bound);
    return ACCEPTED;
}
