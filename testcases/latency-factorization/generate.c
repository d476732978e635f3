// Usage: generate SEED CLIENTS SERVERS PERCENT
// Makes up a time for each pair: a client's factor times a server's, give or take 2%. Prints the
// matrix with about PERCENT of them, and writes the others to expected/held-back.txt.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void draw_factors(double *factors, int count) {
    for (int i = 0; i < count; i++)
        factors[i] = 3 * pow(4, drand48());
}

// Whatever the seed, these pairs link every client and server to all the others.
static bool is_on_band(int i, int j, int clients, int servers) {
    const int shorter = clients < servers ? clients : servers;
    const int step = ((j - i) % shorter + shorter) % shorter;
    return step <= 1;
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    srand48(atol(argv[1]));
    const int clients = atoi(argv[2]), servers = atoi(argv[3]), percent = atoi(argv[4]);
    mkdir("expected", 0777);
    FILE *held_back = fopen("expected/held-back.txt", "w");
    if (!held_back)
        return 1;
    double u[clients], v[servers];
    draw_factors(u, clients);
    draw_factors(v, servers);

    printf("%d %d\n", clients, servers);
    fprintf(held_back, "%d %d\n", clients, servers);
    for (int i = 0; i < clients; i++)
        for (int j = 0; j < servers; j++) {
            const double time = u[i] * v[j] * (0.98 + 0.04 * drand48());
            const bool measured = 100 * drand48() < percent || is_on_band(i, j, clients, servers);
            printf("%.4g%c", measured ? time : 0, j + 1 < servers ? ' ' : '\n');
            if (!measured)
                fprintf(held_back, "%d %d %.4g\n", i, j, time);
        }
    return fclose(held_back) != 0;
}
