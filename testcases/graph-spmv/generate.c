// Usage: generate SEED VERTICES EDGES
// Prints a random directed graph, and writes to expected/ what textbook serial algorithms make of
// it. The graph has hubs, a long chain, and vertices that no edge enters or leaves.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_VERTICES = 2000, ROUNDS = 10, NONE = INT_MAX };
static const double DAMPING = 0.85;

static int size, out_degree[MAX_VERTICES];
static short weight[MAX_VERTICES][MAX_VERTICES]; // [from][to]; 0 for no edge

static int add_edge(int from, int to) {
    if (from == to || weight[from][to])
        return 0;
    weight[from][to] = 1 + lrand48() % 1000;
    out_degree[from]++;
    printf("%d %d %d\n", from, to, weight[from][to]);
    return 1;
}

static void make_graph(int edges) {
    const int chain = size / 32 + 1, core = size - 1 - chain;
    printf("%d %d\n", size, edges);
    for (int i = 0; i < chain; i++)
        edges -= add_edge(i ? size - 1 - i : 0, size - 2 - i);
    while (edges) {
        const double from = drand48(), to = drand48();
        edges -= add_edge(core * from * from, core * to * to * to);
    }
}

static FILE *create(const char *path) {
    FILE *file = fopen(path, "w");
    if (!file)
        exit(1);
    return file;
}

static void put(FILE *file, int vertex, long long value, int is_none) {
    if (is_none)
        fprintf(file, "vertex %d none\n", vertex);
    else
        fprintf(file, "vertex %d %lld\n", vertex, value);
}

static void product(FILE *file) {
    for (int row = 0; row < size; row++) {
        long long best = LLONG_MIN;
        for (int j = 0; j < size; j++) {
            const long long value = row - 1000000000LL * weight[j][row] * (1 + j % 7) - j;
            best = weight[j][row] && value > best ? value : best;
        }
        put(file, row, best, best == LLONG_MIN);
    }
}

static void dijkstra(FILE *file, int weighted) {
    int distance[MAX_VERTICES], settled[MAX_VERTICES] = {0};
    for (int v = 0; v < size; v++)
        distance[v] = v ? NONE : 0;
    for (int u = 0; u >= 0;) {
        settled[u] = 1;
        int nearest = -1;
        for (int v = 0; v < size; v++) {
            const int offer = distance[u] + (weighted ? weight[u][v] : 1);
            if (weight[u][v] && offer < distance[v])
                distance[v] = offer;
            if (!settled[v] && distance[v] < (nearest < 0 ? NONE : distance[nearest]))
                nearest = v;
        }
        u = nearest;
    }
    for (int v = 0; v < size; v++)
        put(file, v, distance[v], distance[v] == NONE);
}

static void page_rank(FILE *file) {
    double rank[MAX_VERTICES];
    for (int v = 0; v < size; v++)
        rank[v] = 1.0 / size;
    for (int round = 0; round < ROUNDS; round++) {
        double received[MAX_VERTICES] = {0};
        for (int u = 0; u < size; u++)
            for (int v = 0; v < size; v++)
                if (weight[u][v] || !out_degree[u])
                    received[v] += rank[u] / (out_degree[u] ? out_degree[u] : size);
        for (int v = 0; v < size; v++)
            rank[v] = (1 - DAMPING) / size + DAMPING * received[v];
    }
    for (int v = 0; v < size; v++)
        fprintf(file, "vertex %d %.12f\n", v, rank[v]);
}

static int joined(int u, int v) { return weight[u][v] || weight[v][u]; }

static void triangles(FILE *file) {
    for (int v = 0; v < size; v++) {
        int count = 0;
        for (int a = 0; a < size; a++)
            for (int b = 0; b < a && joined(v, a); b++)
                count += joined(v, b) && joined(a, b);
        put(file, v, count, 0);
    }
}

int main(int argc, char **argv) {
    if (argc != 4 || (size = atoi(argv[2])) > MAX_VERTICES || atoi(argv[3]) < size ||
        atoi(argv[3]) > size * size / 4)
        return 2;
    srand48(atol(argv[1]));
    make_graph(atoi(argv[3]));
    mkdir("expected", 0777);
    product(create("expected/product.txt"));
    dijkstra(create("expected/bfs.txt"), 0);
    dijkstra(create("expected/paths.txt"), 1);
    page_rank(create("expected/pagerank.txt"));
    triangles(create("expected/triangles.txt"));
    return fflush(NULL) != 0;
}
