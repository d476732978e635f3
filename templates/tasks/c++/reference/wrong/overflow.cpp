// expect: wrong_answer
// Multiplies in 32 bits, which only the hidden test shows.
long long sum_of_squares(const std::vector<int> &values) {
    long long sum = 0;
    for (int value : values)
        sum += value * value;
    return sum;
}
