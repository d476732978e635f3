// Counts on one core, from the binary form of the input. Speed-ups are measured against this.
#include "count.h"

#include <stdio.h>

int main(void) {
    Edge sizes;
    if (fread(&sizes, sizeof sizes, 1, stdin) != 1)
        return 2;
    Edge *edges = zeros(sizes.b, sizeof *edges);
    const int is_whole = fread(edges, sizeof *edges, sizes.b, stdin) == (size_t)sizes.b;
    if (is_whole)
        printf("triangles %lld\n", count_triangles(edges, sizes.b, sizes.a));
    free(edges);
    return is_whole ? 0 : 2;
}
