namespace scaffold {

static void insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(2);
}

static std::vector<double> integrate_on_device(const std::vector<double> &samples, double dx) {
    const size_t bytes = sizeof(double) * samples.size();
    double *f, *integral;
    CHECK(cudaMalloc(&f, bytes));
    CHECK(cudaMalloc(&integral, bytes));
    CHECK(cudaMemcpy(f, samples.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemset(integral, 0xff, bytes)); // NaN, so that a value that was never written shows
    integrate(f, static_cast<int>(samples.size()), dx, integral);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());

    std::vector<double> result(samples.size());
    CHECK(cudaMemcpy(result.data(), integral, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(integral));
    CHECK(cudaFree(f));
    return result;
}

} // namespace scaffold

int main(int argc, char **argv) {
    const int points = argc > 1 ? atoi(argv[1]) : 0;
    scaffold::insist(points >= 2, "usage: integral POINTS [-], with at least 2 points");
    const double dx = M_PI / (points - 1);
    std::vector<double> f(points);
    for (int i = 0; i < points; i++) {
        if (argc > 2)
            scaffold::insist(scanf("%lf", &f[i]) == 1, "the input needs POINTS values");
        else
            f[i] = cos(i * dx);
    }

    const std::vector<double> integral = scaffold::integrate_on_device(f, dx);

    char name[32];
    snprintf(name, sizeof name, "fn-%d.dat", points);
    FILE *out = fopen(name, "w");
    scaffold::insist(out != nullptr, "cannot create the output file");
    for (int i = 0; i < points; i++)
        fprintf(out, "%.6f %.6f %.6f\n", i * dx, f[i], integral[i]);
    scaffold::insist(fclose(out) == 0, "cannot write the output file");
    return 0;
}
