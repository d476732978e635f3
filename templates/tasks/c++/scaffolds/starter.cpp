long long sum_of_squares(const std::vector<int> &values) {
    // Your code here.
    return 0;
}
