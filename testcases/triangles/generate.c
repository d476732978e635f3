// Usage: generate SEED VERTICES EDGES SKEW [binary]
// Prints a random simple graph, and writes its triangles, counted serially, to expected/count.txt.
// A skew of 1 gives even degrees; a larger one gives hubs. The time that the count took, from the
// edge list on, goes to standard error.
#include "count.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

// Adds it to a hash set; false if it was there.
static int is_new(uint64_t *set, size_t slots, Edge edge) {
    const uint64_t low = edge.a < edge.b ? edge.a : edge.b,
                   key = low << 32 | (edge.a + edge.b - low);
    size_t slot = (key * 0x9e3779b97f4a7c15u >> 24) % slots;
    while (set[slot] && set[slot] != key)
        slot = (slot + 1) % slots;
    const int fresh = !set[slot];
    set[slot] = key;
    return fresh;
}

static Edge *make_edges(int vertices, int count, double skew) {
    Edge *edges = zeros(count, sizeof *edges);
    uint64_t *set = zeros(2 * (size_t)count, sizeof *set);
    int *names = zeros(vertices, sizeof *names);
    for (int v = 0; v < vertices; v++) {
        const int other = lrand48() % (v + 1);
        names[v] = names[other];
        names[other] = v;
    }
    for (int i = 0; i < count;) {
        edges[i].a = names[(int)(vertices * pow(drand48(), skew))];
        edges[i].b = names[(int)(vertices * pow(drand48(), skew))];
        i += edges[i].a != edges[i].b && is_new(set, 2 * (size_t)count, edges[i]);
    }
    return edges;
}

int main(int argc, char **argv) {
    if (argc != 5 && argc != 6)
        return 2;
    srand48(atol(argv[1]));
    const int vertices = atoi(argv[2]), count = atoi(argv[3]);
    if (count < 1 || count > 0.5 * vertices * (vertices - 1))
        return 2;
    const Edge *edges = make_edges(vertices, count, atof(argv[4]));
    if (argc == 6) {
        fwrite(&(Edge){vertices, count}, sizeof(Edge), 1, stdout);
        fwrite(edges, sizeof *edges, count, stdout);
    } else {
        printf("%d %d\n", vertices, count);
        for (int i = 0; i < count; i++)
            printf("%d %d\n", edges[i].a, edges[i].b);
    }

    mkdir("expected", 0777);
    FILE *expected = fopen("expected/count.txt", "w");
    if (!expected)
        return 1;
    const clock_t start = clock();
    fprintf(expected, "triangles %lld\n", count_triangles(edges, count, vertices));
    fprintf(stderr, "serial %f s\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    return fclose(expected) != 0;
}
