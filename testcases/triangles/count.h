// The serial count, for the generator and the serial program.
#include <stdlib.h>

typedef struct {
    int a, b;
} Edge;

static void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        exit(1);
    return memory;
}

static Edge towards_higher_degree(Edge edge, const int *degree) {
    const int order =
        degree[edge.a] != degree[edge.b] ? degree[edge.a] - degree[edge.b] : edge.a - edge.b;
    return order < 0 ? edge : (Edge){edge.b, edge.a};
}

static long long count_triangles(const Edge *edges, int count, int vertices) {
    int *degree = zeros(vertices, sizeof(int)), *start = zeros(vertices + 1, sizeof(int));
    int *targets = zeros(count, sizeof(int));
    char *marked = zeros(vertices, 1);
    for (int i = 0; i < count; i++)
        degree[edges[i].a]++, degree[edges[i].b]++;
    for (int i = 0; i < count; i++)
        start[towards_higher_degree(edges[i], degree).a]++;
    for (int v = 0; v < vertices; v++)
        start[v + 1] += start[v];
    for (int i = 0; i < count; i++) {
        const Edge edge = towards_higher_degree(edges[i], degree);
        targets[--start[edge.a]] = edge.b;
    }
    long long triangles = 0;
    for (int u = 0; u < vertices; u++) {
        for (int i = start[u]; i < start[u + 1]; i++)
            marked[targets[i]] = 1;
        for (int i = start[u]; i < start[u + 1]; i++)
            for (int k = start[targets[i]]; k < start[targets[i] + 1]; k++)
                triangles += marked[targets[k]];
        for (int i = start[u]; i < start[u + 1]; i++)
            marked[targets[i]] = 0;
    }
    free(degree), free(start), free(targets), free(marked);
    return triangles;
}
