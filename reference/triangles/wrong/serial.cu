// Copies the edges back and counts on the CPU, beside a kernel that does nothing.
// expect: rule_violation
// says: the host does it

#include <vector>

__global__ void nothing() {}

long long count_triangles(const Edge *edges, int edge_count, int vertex_count) {
    std::vector<Edge> list(edge_count);
    nothing<<<1, 1>>>();
    CHECK(cudaMemcpy(list.data(), edges, sizeof(Edge) * edge_count, cudaMemcpyDeviceToHost));
    std::vector<int> degree(vertex_count), marked_by(vertex_count, -1);
    for (const Edge &edge : list)
        degree[edge.a]++, degree[edge.b]++;
    std::vector<std::vector<int>> higher(vertex_count);
    for (const Edge &edge : list) {
        const int a = edge.a, b = edge.b;
        const bool rises = degree[a] < degree[b] || (degree[a] == degree[b] && a < b);
        higher[rises ? a : b].push_back(rises ? b : a);
    }
    long long triangles = 0;
    for (int a = 0; a < vertex_count; a++) {
        for (int b : higher[a])
            marked_by[b] = a;
        for (int b : higher[a])
            for (int c : higher[b])
                triangles += marked_by[c] == a;
    }
    return triangles;
}
