enum { SCAFFOLD_SMALLEST = 32 << 10, SCAFFOLD_LARGEST = 2 << 20 };

static int scaffold_rank, scaffold_stamps;
static double scaffold_delay; // seconds that stamp takes

static void scaffold_insist(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

// Only a rank's first fault is printed.
static void scaffold_check(bool holds, int bytes, const char *fault) {
    static bool complained;
    if (!holds && !complained)
        printf("wrong trip: rank %d, %d bytes: %s\n", scaffold_rank, bytes, fault);
    complained = complained || !holds;
}

void stamp(char *message) {
    message[0] = (char)scaffold_rank;
    scaffold_stamps++;
    if (scaffold_delay == 0)
        return;
    const double until = MPI_Wtime() + scaffold_delay;
    while (MPI_Wtime() < until)
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
}

// These bounds hold however busy the machine is; the slack is for clocks that differ.
static void scaffold_check_times(const double *seconds, double elapsed, int bytes) {
    double sum = 0;
    for (int trip = 0; trip < TRIPS; trip++) {
        scaffold_check(seconds[trip] > 0, bytes, "a time is missing, or not positive");
        scaffold_check(seconds[trip] >= 0.9 * scaffold_delay, bytes,
                       "a time is shorter than the partner kept the message");
        sum += seconds[trip];
    }
    scaffold_check(sum <= 1.1 * elapsed + 1e-5, bytes,
                   "the times add up to more seconds than ping took");
}

static void scaffold_ping(int bytes, double *seconds) {
    char *message = malloc(bytes), *echo = calloc(bytes, 1);
    scaffold_insist(message && echo, "out of memory");
    for (int i = 0; i < bytes; i++)
        message[i] = (char)(1 + (i + scaffold_rank) % 127);
    message[0] = (char)scaffold_rank;
    const double start = MPI_Wtime();
    ping(scaffold_rank, message, echo, bytes, seconds);
    const double elapsed = MPI_Wtime() - start;
    scaffold_check(!memcmp(message + 1, echo + 1, bytes - 1), bytes,
                   "the echo is not the whole message");
    scaffold_check(echo[0] == (char)(scaffold_rank + 1), bytes,
                   "the echo lacks the partner's stamp");
    scaffold_check_times(seconds, elapsed, bytes);
    free(echo);
    free(message);
}

static void scaffold_pong(int bytes) {
    char *buffer = calloc(bytes, 1);
    scaffold_insist(buffer, "out of memory");
    scaffold_stamps = 0;
    pong(scaffold_rank, buffer, bytes);
    scaffold_check(scaffold_stamps >= TRIPS, bytes, "fewer than TRIPS messages were stamped");
    free(buffer);
}

static void scaffold_read_times(int ranks, double *seconds) {
    double all[ranks][TRIPS];
    memset(all, 0, sizeof all);
    for (int r = 0; scaffold_rank == 0 && r < ranks; r += 2)
        for (int trip = 0; trip < TRIPS; trip++)
            scaffold_insist(scanf("%lf", &all[r][trip]) == 1,
                            "the input needs TRIPS times for each size and pair");
    MPI_Scatter(all, TRIPS, MPI_DOUBLE, seconds, TRIPS, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &scaffold_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const bool recorded = argc == 2 && !strcmp(argv[1], "recorded");
    const bool slow = argc == 2 && !strcmp(argv[1], "slow");
    scaffold_insist(argc == 1 || recorded || slow, "usage: round-trip [slow|recorded]");
    scaffold_insist(ranks % 2 == 0, "the number of ranks must be even");
    scaffold_delay = slow ? 0.002 : 0;

    const bool pings = scaffold_rank % 2 == 0;
    for (int bytes = SCAFFOLD_SMALLEST; bytes <= SCAFFOLD_LARGEST; bytes *= 2) {
        double seconds[TRIPS] = {0};
        MPI_Barrier(MPI_COMM_WORLD);
        if (recorded)
            scaffold_read_times(ranks, seconds);
        else if (pings)
            scaffold_ping(bytes, seconds);
        else
            scaffold_pong(bytes);
        const Summary summary = summarize(scaffold_rank, ranks, pings ? seconds : NULL);
        if (scaffold_rank == 0)
            printf("%d %.9f %.9f\n", bytes, summary.mean, summary.deviation);
    }
    MPI_Finalize();
    return 0;
}
