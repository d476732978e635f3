int main() {
    int count;
    if (std::scanf("%d", &count) != 1)
        return 1;
    std::vector<int> values(count);
    for (int &value : values)
        if (std::scanf("%d", &value) != 1)
            return 1;
    std::printf("sum of squares: %lld\n", sum_of_squares(values));
}
