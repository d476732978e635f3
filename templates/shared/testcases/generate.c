// Usage: generate SEED COUNT
// Prints a run's input, and writes what is expected to expected/sum.txt, which the student's
// program never sees.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    srand48(atol(argv[1]));
    const int count = atoi(argv[2]);

    long long sum = 0;
    printf("%d\n", count);
    for (int i = 0; i < count; i++) {
        // Never zero, so that each value counts; often with a square beyond 32 bits.
        const long long value = (1 + lrand48() % 1000000) * (lrand48() % 2 ? 1 : -1);
        printf("%lld\n", value);
        sum += value * value;
    }

    mkdir("expected", 0777);
    FILE *expected = fopen("expected/sum.txt", "w");
    if (!expected)
        return 1;
    fprintf(expected, "sum of squares: %lld\n", sum);
    return fclose(expected) != 0;
}
