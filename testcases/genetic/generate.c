// Usage: generate SEED INDIVIDUALS SAMPLES FEATURES [JOB]
// Prints samples of a random linear rule. Writes to expected/ what the three operators must give,
// computed serially, and further samples of the same rule that the program never sees.
// The job "fitness" is by far the slowest, and gets an eighth of the individuals.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_GENE = 100, MAX_FEATURES = 16, TOURNAMENT = 3, HELD_BACK = 2000 };
// No sample lies closer than this to the rule's plane.
static const double MARGIN = 8;

typedef struct {
    int x[MAX_FEATURES], label;
} Sample;

static uint32_t seed;
static int size, features;
static double rule[MAX_FEATURES + 1];

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

static int roll(uint64_t key, uint32_t generation, uint64_t individual, uint32_t slot, int sides) {
    return (mix(mix(key << 32 | generation) + (individual << 32 | slot)) >> 32) * sides >> 32;
}

static int gene(int individual, int j) {
    return roll(seed, 0, individual, j, 2 * MAX_GENE + 1) - MAX_GENE;
}

static void make_rule(void) {
    double squares = 0;
    for (int j = 0; j < features; j++) {
        rule[j] = (0.3 + drand48()) * (lrand48() % 2 ? 1 : -1);
        squares += rule[j] * rule[j];
    }
    for (int j = 0; j < features; j++)
        rule[j] /= sqrt(squares);
    rule[features] = 40 * drand48() - 20;
}

static Sample print_sample(FILE *file) {
    Sample sample;
    double distance;
    do {
        distance = rule[features];
        for (int j = 0; j < features; j++)
            distance += rule[j] * (sample.x[j] = lrand48() % 201 - 100);
    } while (fabs(distance) < MARGIN);
    sample.label = distance > 0;
    for (int j = 0; j < features; j++)
        fprintf(file, "%d ", sample.x[j]);
    fprintf(file, "%d\n", sample.label);
    return sample;
}

static void write_fitness(FILE *file, const Sample *samples, int count) {
    for (int individual = 0; individual < size; individual++) {
        int hits = 0;
        for (int i = 0; i < count; i++) {
            int score = 100 * gene(individual, features);
            for (int j = 0; j < features; j++)
                score += gene(individual, j) * samples[i].x[j];
            // The foot sets the first individual's genes to zero.
            hits += (individual > 0 && score > 0) == samples[i].label;
        }
        fprintf(file, "individual %d: %d\n", individual, hits);
    }
}

static int tournament(int child, int parent) {
    int winner = 0, best = -1;
    for (int k = 0; k < TOURNAMENT; k++) {
        const int rival = roll(seed, 1, child, parent * TOURNAMENT + k, size);
        const int fitness = roll(seed + 1, 0, rival, 0, 5);
        if (fitness > best || (fitness == best && rival < winner))
            winner = rival, best = fitness;
    }
    return winner;
}

static void write_children(FILE *selection, FILE *crossover) {
    for (int child = 0; child < size; child++) {
        fprintf(selection, "child %d: %d %d\n", child, tournament(child, 0), tournament(child, 1));
        fprintf(crossover, "child %d:", child);
        for (int j = 0; j <= features; j++) {
            const int side = roll(seed, 1, child, 2 * TOURNAMENT + j, 2);
            fprintf(crossover, " %d", gene(roll(seed + 2, 0, child, side, size), j));
        }
        fprintf(crossover, "\n");
    }
}

static FILE *create(const char *path) {
    FILE *file = fopen(path, "w");
    if (!file)
        exit(1);
    return file;
}

int main(int argc, char **argv) {
    if (argc < 5 || argc > 6 || (features = atoi(argv[4])) > MAX_FEATURES)
        return 2;
    srand48(atol(argv[1]));
    // The program is given this seed, so it must not be the one that made the rule.
    seed = lrand48() % 1000;
    size = atoi(argv[2]) / (argc == 6 && !strcmp(argv[5], "fitness") ? 8 : 1);
    const int count = atoi(argv[3]);
    Sample *samples = calloc(count, sizeof *samples);
    if (!samples)
        return 1;
    make_rule();
    printf("%u %d %d %d\n", seed, size, count, features);
    for (int i = 0; i < count; i++)
        samples[i] = print_sample(stdout);

    mkdir("expected", 0777);
    write_fitness(create("expected/fitness.txt"), samples, count);
    write_children(create("expected/selection.txt"), create("expected/crossover.txt"));
    FILE *held_back = create("expected/held-back.txt");
    fprintf(held_back, "%d %d\n", HELD_BACK, features);
    for (int i = 0; i < HELD_BACK; i++)
        print_sample(held_back);
    return fflush(NULL) != 0;
}
