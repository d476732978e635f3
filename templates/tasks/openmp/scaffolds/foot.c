int main(void) {
    int count;
    if (scanf("%d", &count) != 1)
        return 1;
    int *values = (int *)malloc(count * sizeof *values);
    for (int i = 0; i < count; i++)
        if (scanf("%d", &values[i]) != 1)
            return 1;
    printf("sum of squares: %lld\n", sum_of_squares(values, count));
    free(values);
    return 0;
}
