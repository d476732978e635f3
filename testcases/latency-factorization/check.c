// Usage: check INPUT HELD_BACK FEEDBACK_FOLDER/ BOUND < filled.txt
// Accepts a matrix whose root-mean-square relative error on the held-back pairs is within BOUND.
// HELD_BACK has the matrix's size, then a line "client server time" for each pair.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { BROKEN = 1, ACCEPTED = 42, REJECTED = 43 };

typedef struct {
    int client, server;
    double measured, predicted, error;
} Pair;

static bool read_matrix(double *matrix, int clients, int servers, FILE *feedback) {
    for (int k = 0; k < clients * servers; k++)
        if (scanf("%lf", &matrix[k]) != 1 || !isfinite(matrix[k])) {
            fprintf(feedback, "the time for client %d and server %d is not a finite number\n",
                    k / servers, k % servers);
            return false;
        }
    char extra;
    if (scanf(" %c", &extra) != 1)
        return true;
    fprintf(feedback, "there is more than the %d x %d times\n", clients, servers);
    return false;
}

static int judge(const double *matrix, int servers, FILE *held_back, double bound, FILE *feedback) {
    Pair pair, worst = {0};
    double squares = 0;
    int count = 0;
    while (fscanf(held_back, "%d %d %lf", &pair.client, &pair.server, &pair.measured) == 3) {
        pair.predicted = matrix[pair.client * servers + pair.server];
        pair.error = fabs(pair.predicted / pair.measured - 1);
        squares += pair.error * pair.error;
        worst = pair.error > worst.error ? pair : worst;
        count++;
    }
    if (count == 0)
        return BROKEN;
    const double error = sqrt(squares / count);
    if (error <= bound)
        return ACCEPTED;
    fprintf(feedback,
            "the relative error on the %d held-back pairs is %.3g%%, and may be %g%%\n"
            "the worst is client %d with server %d: predicted %.4g ms, measured %.4g ms\n",
            count, 100 * error, 100 * bound, worst.client, worst.server, worst.predicted,
            worst.measured);
    return REJECTED;
}

int main(int argc, char **argv) {
    if (argc != 5)
        return BROKEN;
    char path[4096];
    snprintf(path, sizeof path, "%s/teammessage.txt", argv[3]);
    FILE *held_back = fopen(argv[2], "r"), *feedback = fopen(path, "w");
    int clients, servers;
    if (!held_back || !feedback || fscanf(held_back, "%d %d", &clients, &servers) != 2)
        return BROKEN;
    double *matrix = malloc(sizeof(double) * clients * servers);
    if (!matrix)
        return BROKEN;
    const int verdict = read_matrix(matrix, clients, servers, feedback)
                            ? judge(matrix, servers, held_back, atof(argv[4]), feedback)
                            : REJECTED;
    free(matrix);
    return verdict;
}
