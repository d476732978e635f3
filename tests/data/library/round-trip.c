// Right, and unlike the reference: non-blocking calls, a barrier of its own, and gathered times.
void ping(int rank, const char *message, char *echo, int bytes, double *seconds) {
    MPI_Barrier(MPI_COMM_WORLD);
    double before = MPI_Wtime();
    for (int trip = 0; trip < TRIPS; trip++) {
        MPI_Request requests[2];
        MPI_Irecv(echo, bytes, MPI_CHAR, rank ^ 1, trip, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(message, bytes / 4, MPI_INT, rank ^ 1, trip, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        const double now = MPI_Wtime();
        seconds[trip] = now - before;
        before = now;
    }
}

void pong(int rank, char *buffer, int bytes) {
    MPI_Barrier(MPI_COMM_WORLD);
    for (int trip = 0; trip < TRIPS; trip++) {
        MPI_Status status;
        MPI_Recv(buffer, bytes / 4, MPI_INT, MPI_ANY_SOURCE, trip, MPI_COMM_WORLD, &status);
        stamp(buffer);
        MPI_Ssend(buffer, bytes, MPI_CHAR, status.MPI_SOURCE, trip, MPI_COMM_WORLD);
    }
}

Summary summarize(int rank, int ranks, const double *seconds) {
    double none[TRIPS] = {0}, all[ranks][TRIPS], sum = 0, squares = 0, n = 0;
    MPI_Gather(seconds ? seconds : none, TRIPS, MPI_DOUBLE, all, TRIPS, MPI_DOUBLE, 0,
               MPI_COMM_WORLD);
    for (int r = 0; rank == 0 && r < ranks; r += 2)
        for (int trip = 1; trip < TRIPS; trip++, n++) {
            sum += all[r][trip];
            squares += all[r][trip] * all[r][trip];
        }
    return (Summary){sum / n, sqrt((squares - sum * sum / n) / (n - 1))};
}
