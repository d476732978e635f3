int main(int, char **words) {
    int *values;
    cudaMalloc(&values, sizeof(int) * COUNT);
    make_values<<<BLOCKS, THREADS>>>(values);
    printf("%d\n", greatest(values, words[1]));
}
