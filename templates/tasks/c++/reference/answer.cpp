long long sum_of_squares(const std::vector<int> &values) {
    long long sum = 0;
    for (long long value : values)
        sum += value * value;
    return sum;
}
