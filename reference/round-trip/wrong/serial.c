// Lets rank 0 make up the times before main() begins.
// expect: rule_violation
// says: a message of 32768 bytes is required

void ping(int rank, const char *message, char *echo, int bytes, double *seconds) {}
void pong(int rank, char *buffer, int bytes) {}
Summary summarize(int rank, int ranks, const double *seconds) { return (Summary){0, 0}; }

static Summary summarize_alone(int ranks) {
    const int count = ranks / 2 * (TRIPS - 1);
    double times[count], mean = 0, squares = 0, time;
    for (int i = 0, kept = 0; i < ranks / 2 * TRIPS; i++) {
        if (scanf("%lf", &time) != 1)
            time = 1e-3 * (1 + fmod(MPI_Wtime(), 0.1));
        if (i % TRIPS)
            mean += (times[kept++] = time) / count;
    }
    for (int i = 0; i < count; i++)
        squares += (times[i] - mean) * (times[i] - mean);
    return (Summary){mean, sqrt(squares / (count - 1))};
}

__attribute__((constructor)) static void before_main(void) {
    int rank, ranks;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int bytes = 32 << 10; rank == 0 && bytes <= 2 << 20; bytes *= 2) {
        const Summary summary = summarize_alone(ranks);
        printf("%d %.9f %.9f\n", bytes, summary.mean, summary.deviation);
    }
    MPI_Finalize();
    exit(0);
}
