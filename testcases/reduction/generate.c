// Usage: generate SEED COUNT LOW HIGH
// Prints random integers from LOW to HIGH, and writes their summary to expected/summary.txt.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    srand48(atol(argv[1]));
    const int count = atoi(argv[2]);
    const long long low = atoll(argv[3]), high = atoll(argv[4]);

    long long minimum = high, maximum = low, sum = 0;
    for (int i = 0; i < count; i++) {
        const long long value = low + (long long)(drand48() * (high - low + 1));
        printf("%lld\n", value);
        minimum = value < minimum ? value : minimum;
        maximum = value > maximum ? value : maximum;
        sum += value;
    }

    mkdir("expected", 0777);
    FILE *expected = fopen("expected/summary.txt", "w");
    if (!expected)
        return 1;
    fprintf(expected, "minimum %lld\nmaximum %lld\nsum %lld\naverage %.3f\n", minimum, maximum, sum,
            (double)sum / count);
    return fclose(expected) != 0;
}
