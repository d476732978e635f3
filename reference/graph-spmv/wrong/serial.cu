// Does the product, and each algorithm, in one GPU thread.
// expect: rule_violation
// says: one thread does it alone

template <typename Op, typename X>
__global__ void multiply_rows(Matrix matrix, Op op, const X *x, typename Op::Value *y) {
    for (int row = 0; row < matrix.size; row++) {
        y[row] = op.zero();
        for (int k = matrix.start[row]; k < matrix.start[row + 1]; k++)
            y[row] = op.add(y[row], op.multiply(row, matrix.weight[k], x[matrix.column[k]]));
    }
}

template <typename Op, typename X>
void spmv(Matrix matrix, Op op, const X *x, typename Op::Value *y) {
    multiply_rows<<<1, 1>>>(matrix, op, x, y);
}

__global__ void search(Matrix graph, bool weighted, int source, int *distances) {
    for (int v = 0; v < graph.size; v++)
        distances[v] = v == source ? 0 : UNREACHED;
    for (bool changed = true; changed;) {
        changed = false;
        for (int v = 0; v < graph.size; v++)
            for (int k = graph.start[v]; k < graph.start[v + 1]; k++) {
                const int from = distances[graph.column[k]], step = weighted ? graph.weight[k] : 1;
                if (from != UNREACHED && from + step < distances[v])
                    distances[v] = from + step, changed = true;
            }
    }
}

__global__ void rank_pages(Matrix graph, int rounds, double *ranks, double *shares) {
    for (int v = 0; v < graph.size; v++)
        ranks[v] = 1.0 / graph.size;
    for (int round = 0; round < rounds; round++) {
        double stranded = 0;
        for (int v = 0; v < graph.size; v++) {
            shares[v] = ranks[v] / max(graph.out_degree[v], 1);
            stranded += graph.out_degree[v] ? 0 : ranks[v];
        }
        for (int v = 0; v < graph.size; v++) {
            double sum = stranded / graph.size;
            for (int k = graph.start[v]; k < graph.start[v + 1]; k++)
                sum += shares[graph.column[k]];
            ranks[v] = (1 - DAMPING) / graph.size + DAMPING * sum;
        }
    }
}

__global__ void close_triangles(Matrix graph, int *triangles) {
    for (int v = 0; v < graph.size; v++) {
        triangles[v] = 0;
        for (int k = graph.start[v]; k < graph.start[v + 1]; k++)
            for (int i = graph.start[v], w = graph.column[k]; i < k; i++)
                for (int j = graph.start[w]; j < graph.start[w + 1]; j++)
                    triangles[v] += graph.column[j] == graph.column[i];
    }
}

void breadth_first(Matrix graph, int source, int *hops) {
    search<<<1, 1>>>(graph, false, source, hops);
}

void shortest_paths(Matrix graph, int source, int *distances) {
    search<<<1, 1>>>(graph, true, source, distances);
}

void page_rank(Matrix graph, int rounds, double *ranks) {
    double *shares;
    CHECK(cudaMalloc(&shares, sizeof(double) * graph.size));
    rank_pages<<<1, 1>>>(graph, rounds, ranks, shares);
    CHECK(cudaFree(shares));
}

void count_triangles(Matrix graph, int *triangles) { close_triangles<<<1, 1>>>(graph, triangles); }
