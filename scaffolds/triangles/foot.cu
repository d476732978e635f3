namespace scaffold {

static void insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(2);
}

static void read_pairs(Edge *pairs, int count, bool binary) {
    if (binary)
        insist(fread(pairs, sizeof *pairs, count, stdin) == size_t(count), "the input ends early");
    for (int i = 0; !binary && i < count; i++)
        insist(scanf("%d %d", &pairs[i].a, &pairs[i].b) == 2, "the input needs pairs of integers");
}

} // namespace scaffold

// Reads pairs of integers: the numbers of vertices and edges, then the edges. With the argument
// "binary" they are as they lie in memory, and otherwise text.
int main(int argc, char **argv) {
    const bool binary = argc > 1 && strcmp(argv[1], "binary") == 0;
    Edge sizes, *input, *edges;
    scaffold::read_pairs(&sizes, 1, binary);
    const int vertex_count = sizes.a, edge_count = sizes.b;
    scaffold::insist(vertex_count > 0 && edge_count > 0, "the graph needs vertices and edges");
    CHECK(cudaMallocHost(&input, sizeof(Edge) * edge_count));
    scaffold::read_pairs(input, edge_count, binary);
    for (const Edge *edge = input; edge < input + edge_count; edge++)
        scaffold::insist(edge->a != edge->b && edge->a >= 0 && edge->a < vertex_count &&
                             edge->b >= 0 && edge->b < vertex_count,
                         "an edge must join two different vertices of the graph");

    CHECK(cudaMalloc(&edges, sizeof(Edge) * edge_count));
    CHECK(cudaMemcpy(edges, input, sizeof(Edge) * edge_count, cudaMemcpyHostToDevice));
    const long long triangles = count_triangles(edges, edge_count, vertex_count);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(edges));
    CHECK(cudaFreeHost(input));
    printf("triangles %lld\n", triangles);
    return 0;
}
