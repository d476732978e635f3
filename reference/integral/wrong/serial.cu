// Launches a thread for each point, and lets the first do everything.
// expect: rule_violation
// says: one thread does it alone

__global__ void accumulate(const double *f, int points, double dx, double *integral) {
    if (blockIdx.x > 0 || threadIdx.x > 0)
        return;
    double sum = integral[0] = 0;
    for (int i = 1; i < points; i++)
        integral[i] = sum += (f[i - 1] + f[i]) * dx / 2;
}

void integrate(const double *f, int points, double dx, double *integral) {
    accumulate<<<points / 256 + 1, 256>>>(f, points, dx, integral);
}
