// Your kernels go here.

// `f` and `integral` each point to `points` values in device memory; points is at least 2.
void integrate(const double *f, int points, double dx, double *integral) {
    // Your code: integral[i] is the area of the trapezoids between point 0 and point i.
}
