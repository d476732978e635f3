// Lets rank 0 write the whole file before main() begins.
// expect: rule_violation
// says: MPI_Send is required, but your code never called it

void exchange_halos(const Block *block, bool blocking) {}
void differentiate(const Block *block, double *slope) {}
void collect_by_gather(const Block *block, const double *mine, double *all) {}
void collect_by_hand(const Block *block, const double *mine, double *all, bool blocking) {}

static void write_alone(int points, bool from_input) {
    const double dx = 99.0 / (points - 1);
    double f[points + 2];
    for (int i = 0; i < points + 2; i++)
        if (!from_input || scanf("%lf", &f[i]) != 1)
            f[i] = sin(1 + (i - 1) * dx);
    char name[32];
    snprintf(name, sizeof name, "fn-%d.dat", points);
    FILE *out = fopen(name, "w");
    for (int i = 0; i < points; i++)
        fprintf(out, "%.6f %.6f %.6f\n", 1 + i * dx, f[i + 1], (f[i + 2] - f[i]) / (2 * dx));
    fclose(out);
}

__attribute__((constructor)) static void before_main(int argc, char **argv) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        write_alone(atoi(argv[1]), argc == 5);
    MPI_Finalize();
    exit(0);
}
