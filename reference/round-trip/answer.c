enum { TRIP_TAG };

void ping(int rank, const char *message, char *echo, int bytes, double *seconds) {
    for (int trip = 0; trip < TRIPS; trip++) {
        const double start = MPI_Wtime();
        MPI_Send(message, bytes, MPI_BYTE, rank + 1, TRIP_TAG, MPI_COMM_WORLD);
        MPI_Recv(echo, bytes, MPI_BYTE, rank + 1, TRIP_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        seconds[trip] = MPI_Wtime() - start;
    }
}

void pong(int rank, char *buffer, int bytes) {
    for (int trip = 0; trip < TRIPS; trip++) {
        MPI_Recv(buffer, bytes, MPI_BYTE, rank - 1, TRIP_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        stamp(buffer);
        MPI_Send(buffer, bytes, MPI_BYTE, rank - 1, TRIP_TAG, MPI_COMM_WORLD);
    }
}

static double sum_over_ranks(double mine) {
    double sum;
    MPI_Allreduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

// Two passes: a sum of squares less the squared sum would cancel when the times are close.
Summary summarize(int rank, int ranks, const double *seconds) {
    const int count = ranks / 2 * (TRIPS - 1);
    double sum = 0, squares = 0;
    for (int trip = 1; rank % 2 == 0 && trip < TRIPS; trip++)
        sum += seconds[trip];
    const double mean = sum_over_ranks(sum) / count;
    for (int trip = 1; rank % 2 == 0 && trip < TRIPS; trip++)
        squares += (seconds[trip] - mean) * (seconds[trip] - mean);
    return (Summary){mean, sqrt(sum_over_ranks(squares) / (count - 1))};
}
